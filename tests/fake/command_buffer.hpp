#pragma once

#include <functional>
#include <set>
#include <tuple>

#include "fake/objects.hpp"

namespace ferry::test::fake {

struct State;

struct BoundSet {
  std::shared_ptr<DescriptorSet> set;
  /// The one that it was bound with.
  std::shared_ptr<PipelineLayout> layout;
  /// By binding, then by array element.
  std::map<std::uint32_t, std::vector<std::uint32_t>> dynamic_offsets;
};

/// What the commands so far leave for the next draw.
struct BoundState {
  std::shared_ptr<Pipeline> pipeline;
  /// A set that was disturbed is absent.
  std::map<std::uint32_t, BoundSet> sets;
  /// The ranges of the layout that was pushed with, and the stages that were given each byte.
  std::vector<PushRange> push_ranges;
  std::vector<VkShaderStageFlags> push_stages;
  Bytes push_bytes;
  VkRect2D scissor{};
  Bound index_buffer;
  std::map<std::uint32_t, Bound> vertex_buffers;
};

class CommandBuffer {
 public:
  explicit CommandBuffer(State& owner) : state(owner) {}

  /// Logs a command. A violation unless the buffer is recording.
  void add_command(std::string_view name);
  /// The command being recorded.
  Command& command() { return commands_.back(); }
  /// Leaves work for the GPU, which adds its draws to the list.
  void defer(std::function<void(std::vector<Draw>&)> step) { steps_.push_back(std::move(step)); }

  /// From now until retire(), `object` must stay alive.
  void use(const std::shared_ptr<Object>& object);
  /// Reads as the GPU does. From now until retire(), the host must not write there.
  Bytes read(const std::shared_ptr<Buffer>& buffer, VkDeviceSize offset, VkDeviceSize size);

  void begin() { phase_ = Phase::recording; }
  [[nodiscard]] bool is_free() const { return phase_ == Phase::free; }
  void submit(Execution& execution);
  void retire();

  State& state;
  BoundState bound;

 private:
  enum class Phase : std::uint8_t { free, recording, pending };
  /// A memory object, and the start and end of some bytes in it.
  using Place = std::tuple<std::shared_ptr<Memory>, VkDeviceSize, VkDeviceSize>;

  Phase phase_ = Phase::free;
  std::vector<Command> commands_;
  std::vector<std::function<void(std::vector<Draw>&)>> steps_;
  std::set<std::shared_ptr<Object>> used_;
  /// The host's side of each place, when the GPU read it.
  std::map<Place, Bytes> read_;
};

}  // namespace ferry::test::fake
