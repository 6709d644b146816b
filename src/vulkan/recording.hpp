#pragma once

#include <ferry/vulkan/recorder.hpp>

#include <optional>
#include <tuple>
#include <vector>

#include "vulkan/command_writer.hpp"
#include "vulkan/draw_lane.hpp"
#include "vulkan/row_lane.hpp"
#include "vulkan/workspace.hpp"

namespace ferry::vk {

/// What stands behind a Recorder and its batches; Commands and Recorder state the contracts.
/// Each workspace has one, which its recorders use in turn.
class Recording {
 public:
  using Value = ferry::detail::Value;

  Recording(const Device& device, Workspace& workspace);

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] ferry::detail::Lane& lane() { return lane_.lane(); }
  [[nodiscard]] bool in_batch() const { return batch_depth_ != 0; }

  void begin(VkCommandBuffer commands, FrameNumber frame);
  Result<RecordCounts> finish();
  /// Keeps `error` if it is the first, and ends the recording of commands.
  void stop(Error error);

  void use(const std::shared_ptr<const Family>& family, std::uint32_t index, VkPipeline pipeline);
  void set(const Address* address, Value value);
  void bind(const Address& address, const HostObject& object, std::uint32_t element);
  void bind(const Address& address, const std::shared_ptr<TableState>& table);
  [[nodiscard]] Result<std::string> dump(const Address& block) const;

  void vertex_buffer(std::uint32_t binding, VkBuffer buffer, VkDeviceSize offset);
  void index_buffer(VkBuffer buffer, VkIndexType type, VkDeviceSize offset);
  void scissor(const VkRect2D& rectangle);

  void draw(const Mesh& mesh, std::span<const Value> values, const void* signature);
  void draw_written(ferry::detail::PackedMesh mesh) {
    lane_.pushes() ? lane_.push_and_draw(mesh) : bind_and_draw(mesh);
  }
  void dispatch(const Groups& groups, std::span<const Value> values);
  bool prepare(std::span<const Value> values);
  void upload(const std::shared_ptr<TableState>& table);

  void upload(DrawListState& list);
  void draw(const DrawListState& list);
  void draw(const GpuDrawListState& chosen);
  void dispatch_into(GpuDrawListState& chosen, const Address& block, const Groups& groups,
                     std::span<const Value> values);

  void begin_batch();
  void end_batch();
  /// Records the draws held back, and hands the command buffer to the host.
  void flush();
  void forget_bindings();

 private:
  /// State that a batch knows to be bound, since the host records nothing between its flushes.
  struct Bound {
    struct VertexBuffer {
      std::uint32_t binding;
      VkBuffer buffer;
      VkDeviceSize offset;
    };
    VkPipeline pipeline = VK_NULL_HANDLE;
    std::optional<std::tuple<VkBuffer, VkIndexType, VkDeviceSize>> indices;
    std::optional<std::tuple<std::int32_t, std::int32_t, std::uint32_t, std::uint32_t>> scissor;
    std::vector<VertexBuffer> vertices;
  };

  bool has_program(std::string_view call);
  bool has_program_for(VkPipelineBindPoint bind_point, std::string_view call);
  bool deliver(std::span<const Value> values);
  /// False for an empty list too.
  bool can_draw(const DrawListState& list);
  /// These two return false after an error. The first serves a piece, with the list's own links.
  bool deliver(const DrawListState& list, std::uint32_t place);
  /// Serves all its draws, with rows and links of the frame's, if they bind alike.
  bool deliver_afresh(const DrawListState& list);
  void draw_one_by_one(const DrawListState& list);
  void close_lanes();
  void note_change(const Result<bool>& changed);
  void bind_and_draw(ferry::detail::PackedMesh mesh);
  void draw_with_new_set(Mesh mesh);
  /// The command buffer, ready for a command that must follow all draws so far.
  VkCommandBuffer after_draws();

  const Device& device_;
  Workspace& workspace_;
  CommandWriter writer_;
  DrawLane lane_;
  RowLane rows_;
  FrameNumber frame_ = 0;

  FamilyState* state_ = nullptr;
  const Family::Member* program_ = nullptr;
  std::uint32_t batch_depth_ = 0;
  Bound bound_;
  /// For deliver_afresh(): the row of each of a list's materials.
  std::vector<std::optional<std::uint32_t>> material_rows_;
  std::optional<Error> error_;
};

}  // namespace ferry::vk
