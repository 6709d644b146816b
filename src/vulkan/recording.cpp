#include "vulkan/recording.hpp"

#include <algorithm>
#include <utility>

#include "message.hpp"

namespace ferry::vk {

Recording::Recording(const Device& device, Workspace& workspace)
    : device_(device),
      workspace_(workspace),
      writer_(device, workspace.pages().shared),
      lane_(writer_, workspace.pages()),
      rows_(writer_, workspace.pages()) {}

void Recording::begin(VkCommandBuffer commands, FrameNumber frame) {
  frame_ = frame;
  // What a stream took is not this recorder's.
  workspace_.pages().shared.take_usage();
  writer_.begin(commands);
  state_ = nullptr;
  program_ = nullptr;
  error_.reset();
}

Result<RecordCounts> Recording::finish() {
  flush();
  if (auto published = workspace_.publish(); !published) stop(published.error());
  workspace_.end_recorder();

  RecordCounts& counts = writer_.counts;
  counts.binds_saved = writer_.binds_saved();
  workspace_.pages().take_usage(counts);
  if (error_) return *std::move(error_);
  return counts;
}

void Recording::stop(Error error) {
  flush();
  if (!error_) error_ = std::move(error);
}

bool Recording::has_program(std::string_view call) {
  if (!error_ && program_ == nullptr) {
    stop(fail(ErrorCode::wrong_order, call, "() came before use(), which names the program"));
  }
  return !error_;
}

bool Recording::has_program_for(VkPipelineBindPoint bind_point, std::string_view call) {
  if (has_program(call) && program_->bind_point != bind_point) {
    stop(fail(ErrorCode::wrong_order, call, "() came while a ",
              bind_point == VK_PIPELINE_BIND_POINT_COMPUTE ? "graphics" : "compute",
              " program was in use"));
  }
  return !error_;
}

void Recording::close_lanes() {
  lane_.close();
  rows_.close();
}

VkCommandBuffer Recording::after_draws() {
  close_lanes();
  return writer_.flushed();
}

void Recording::use(const std::shared_ptr<const Family>& family, std::uint32_t index,
                    VkPipeline pipeline) {
  if (error_) return;
  if (!family || pipeline == VK_NULL_HANDLE) {
    return stop(fail(ErrorCode::invalid_argument, "use() was given a ",
                     family ? "null pipeline" : "program that was moved from"));
  }
  if (&family->layout->device() != &device_) {
    return stop(fail(ErrorCode::invalid_argument, "use() was given a program of another context"));
  }
  const Family::Member* program = &family->members[index];
  if (in_batch() && program == program_ && pipeline == bound_.pipeline) return;

  device_.vkCmdBindPipeline(after_draws(), program->bind_point, pipeline);
  bound_.pipeline = pipeline;
  // A pipeline whose scissor is not dynamic overwrites the command buffer's.
  bound_.scissor.reset();
  const bool same_family = state_ != nullptr && &state_->family() == family.get();
  if (!same_family) state_ = &workspace_.state_of(family, frame_);
  if (!same_family || program_->bind_point != program->bind_point)
    state_->forget_bindings(program->bind_point);
  program_ = program;
}

void Recording::set(const Address* address, Value value) {
  if (has_program("set")) note_change(state_->set(address, value));
}

void Recording::bind(const Address& address, const HostObject& object, std::uint32_t element) {
  if (has_program("bind")) note_change(state_->bind(address, object, element));
}

void Recording::bind(const Address& address, const std::shared_ptr<TableState>& table) {
  if (has_program("bind")) note_change(state_->bind(address, table));
}

Result<std::string> Recording::dump(const Address& block) const {
  if (state_ == nullptr)
    return fail(ErrorCode::wrong_order, "dump() came before use(), which names the program");
  return state_->values().dump(block);
}

void Recording::note_change(const Result<bool>& changed) {
  if (!changed) return stop(changed.error());
  if (*changed) close_lanes();
}

void Recording::vertex_buffer(std::uint32_t binding, VkBuffer buffer, VkDeviceSize offset) {
  if (error_) return;
  if (in_batch()) {
    const auto known = std::ranges::find(bound_.vertices, binding, &Bound::VertexBuffer::binding);
    if (known == bound_.vertices.end()) {
      bound_.vertices.push_back({binding, buffer, offset});
    } else if (known->buffer == buffer && known->offset == offset) {
      return;
    } else {
      *known = {binding, buffer, offset};
    }
  }
  device_.vkCmdBindVertexBuffers(after_draws(), binding, 1, &buffer, &offset);
}

void Recording::index_buffer(VkBuffer buffer, VkIndexType type, VkDeviceSize offset) {
  const std::tuple wanted(buffer, type, offset);
  if (error_ || (in_batch() && bound_.indices == wanted)) return;
  bound_.indices.emplace(buffer, type, offset);
  device_.vkCmdBindIndexBuffer(after_draws(), buffer, offset, type);
}

void Recording::scissor(const VkRect2D& rectangle) {
  const std::tuple wanted(rectangle.offset.x, rectangle.offset.y, rectangle.extent.width,
                          rectangle.extent.height);
  if (error_ || (in_batch() && bound_.scissor == wanted)) return;
  bound_.scissor = wanted;
  device_.vkCmdSetScissor(after_draws(), 0, 1, &rectangle);
}

void Recording::draw(const Mesh& mesh, std::span<const Value> values, const void* signature) {
  if (rows_.draw(mesh, values, signature)) return;
  if (lane_.write(mesh, values, signature)) {
    const ferry::detail::PackedMesh packed(mesh);
    return lane().run != nullptr ? lane().merge(packed) : draw_written(packed);
  }
  close_lanes();
  if (!has_program_for(VK_PIPELINE_BIND_POINT_GRAPHICS, "draw")) return;
  const auto record = state_->deliver(*program_, values, writer_);
  if (!record) return stop(record.error());

  const bool merging = in_batch() && program_->is_instanced();
  if (merging) {
    writer_.defer(mesh, *record);
  } else {
    writer_.draw(mesh, *record);
  }
  writer_.count_draws(1, program_->sets.size());
  rows_.open(*state_, *program_, values, signature, merging);
  lane_.open(*state_, *program_, values, signature, merging);
}

FERRY_DETAIL_NOINLINE void Recording::bind_and_draw(ferry::detail::PackedMesh mesh) {
  if (!lane_.draw(mesh.unpack())) [[unlikely]] {
    draw_with_new_set(mesh.unpack());
  }
}

FERRY_DETAIL_NOINLINE void Recording::draw_with_new_set(Mesh mesh) {
  if (auto drawn = lane_.draw_with_new_set(mesh); !drawn) stop(drawn.error());
}

bool Recording::deliver(std::span<const Value> values) {
  const auto delivered = state_->deliver(*program_, values, writer_);
  if (!delivered) stop(delivered.error());
  writer_.count_reads(delivered ? program_->sets.size() : 0);
  return !error_;
}

void Recording::dispatch(const Groups& groups, std::span<const Value> values) {
  flush();
  if (!has_program_for(VK_PIPELINE_BIND_POINT_COMPUTE, "dispatch")) return;
  const auto& most = device_.vk_limits.maxComputeWorkGroupCount;
  if (groups.x > most[0] || groups.y > most[1] || groups.z > most[2]) {
    return stop(fail(ErrorCode::limit_exceeded, "a dispatch of ", groups.x, "x", groups.y, "x",
                     groups.z, " workgroups exceeds the device's ", most[0], "x", most[1], "x",
                     most[2]));
  }
  if (!deliver(values)) return;
  device_.vkCmdDispatch(writer_.flushed(), groups.x, groups.y, groups.z);
  ++writer_.counts.dispatches;
}

bool Recording::prepare(std::span<const Value> values) {
  flush();
  if (!has_program("prepare")) return false;
  if (program_->drawn_by == DrawnBy::host) return deliver(values);
  stop(fail(
      ErrorCode::wrong_order,
      "prepare() needs a program made with DrawnBy::host; this one is for draw() or dispatch()"));
  return false;
}

void Recording::upload(const std::shared_ptr<TableState>& table) {
  flush();
  if (error_) return;
  if (auto usable = table->check_usable_by(device_); !usable) return stop(usable.error());
  auto undo = table->upload(frame_, writer_, workspace_.pages().shared, workspace_.uploaded_rows());
  if (!undo) return stop(undo.error());
  if (*undo) workspace_.uploads().push_back({table, std::move(**undo)});
}

void Recording::begin_batch() {
  flush();
  ++batch_depth_;
}

void Recording::end_batch() {
  flush();
  --batch_depth_;
}

void Recording::flush() {
  after_draws();
  bound_.pipeline = VK_NULL_HANDLE;
  bound_.indices.reset();
  bound_.scissor.reset();
  bound_.vertices.clear();
}

void Recording::forget_bindings() {
  flush();
  if (state_ != nullptr) state_->forget_bindings(program_->bind_point);
}

}  // namespace ferry::vk
