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

/// What the commands so far leave for the next draw, or for the next dispatch.
struct BoundState {
  std::shared_ptr<Pipeline> pipeline;
  /// A set that was disturbed is absent.
  std::map<std::uint32_t, BoundSet> sets;
  /// The ranges of the layout that was pushed with, and the stages that were given each byte.
  std::vector<PushRange> push_ranges;
  std::vector<VkShaderStageFlags> push_stages;
  Bytes push_bytes;
  VkRect2D scissor{};
  RasterState raster;
  Bound index_buffer;
  std::map<std::uint32_t, Bound> vertex_buffers;
};

/// The copies since the last barrier, and what that barrier ordered.
struct Transfers {
  struct Range {
    VkDeviceSize begin;
    VkDeviceSize end;
  };

  /// Whether a copy would now wait for all earlier commands.
  bool may_start = false;
  /// Whether a copy is not yet visible to later commands.
  bool unpublished = false;
  /// By buffer.
  std::map<Id, std::vector<Range>> read;
  std::map<Id, std::vector<Range>> written;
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
  /// Writes as the GPU does, and likewise keeps the host away.
  void write(const std::shared_ptr<Buffer>& buffer, VkDeviceSize offset, const Bytes& bytes);
  /// The state of one bind point.
  BoundState& bound(VkPipelineBindPoint point);

  void begin() { phase_ = Phase::recording; }
  [[nodiscard]] bool is_free() const { return phase_ == Phase::free; }
  void enqueue(std::uint32_t queue_family);
  void execute(Execution& execution);
  void rewind();
  void retire();

  State& state;
  BoundState graphics;
  BoundState compute;
  Transfers transfers;

 private:
  enum class Phase : std::uint8_t { free, recording, pending, executable };
  /// A memory object, and the start and end of some bytes in it.
  using Place = std::tuple<std::shared_ptr<Memory>, VkDeviceSize, VkDeviceSize>;

  /// Claims the bytes for this submit. Returns where they start in the buffer's memory.
  VkDeviceSize claim(const std::shared_ptr<Buffer>& buffer, VkDeviceSize offset, VkDeviceSize size);
  /// Keeps a write of the GPU's from being taken for the host's.
  void excuse(const Place& place, const std::byte* now);
  static void require_untouched(const std::map<Place, Bytes>& claims);

  Phase phase_ = Phase::free;
  std::uint32_t queue_family_ = 0;
  std::vector<Command> commands_;
  std::vector<std::function<void(std::vector<Draw>&)>> steps_;
  std::set<std::shared_ptr<Object>> used_;
  /// The host's side of each place, when the GPU used it.
  std::map<Place, Bytes> claims_;
};

}  // namespace ferry::test::fake
