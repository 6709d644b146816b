#include "vulkan/recording.hpp"

#include <algorithm>
#include <utility>

#include "message.hpp"

namespace ferry::vk {

Recording::Recording(const Device& device, Workspace& workspace)
    : device_(device),
      workspace_(workspace),
      writer_(device, workspace.pages().shared),
      lane_(writer_, workspace.pages()) {}

void Recording::begin(VkCommandBuffer commands) {
  workspace_.begin_recorder();
  writer_.begin(commands);
  state_ = nullptr;
  program_ = nullptr;
  error_.reset();
}

Result<RecordCounts> Recording::finish() {
  flush();
  if (auto published = workspace_.publish(); !published) stop(published.error());
  if (error_) return *std::move(error_);
  return writer_.counts;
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

VkCommandBuffer Recording::after_draws() {
  lane_.close();
  return writer_.flushed();
}

void Recording::use(const std::shared_ptr<const Family>& family, std::uint32_t index,
                    VkPipeline pipeline) {
  if (error_) return;
  if (!family || pipeline == VK_NULL_HANDLE) {
    return stop(fail(ErrorCode::invalid_argument, "use() was given a ",
                     family ? "null pipeline" : "program that was moved from"));
  }
  if (family->layout->device().handle != device_.handle) {
    return stop(fail(ErrorCode::invalid_argument, "use() was given a program of another device"));
  }
  const Family::Member* program = &family->members[index];
  if (in_batch() && program == program_ && pipeline == bound_.pipeline) return;

  device_.vkCmdBindPipeline(after_draws(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  bound_.pipeline = pipeline;
  // A pipeline whose scissor is not dynamic overwrites the command buffer's.
  bound_.scissor.reset();
  program_ = program;
  if (state_ == nullptr || &state_->family() != family.get()) {
    state_ = &workspace_.state_of(family);
    state_->forget_bindings();
  }
}

void Recording::set(const Address* address, Value value) {
  if (!has_program("set")) return;
  const Schema& schema = state_->family().schema;
  const auto block = address != nullptr ? schema.find_block(*address, *value.type)
                                        : schema.find_block(*value.type, Schema::Use::set);
  if (!block) return stop(block.error());
  note_change(state_->set(*block, value.data));
}

void Recording::note_change(const Result<bool>& changed) {
  if (!changed) return stop(changed.error());
  if (*changed) lane_.close();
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
  bound_.indices = wanted;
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
  lane_.close();
  if (!has_program("draw")) return;
  const auto record = state_->deliver(*program_, values, writer_);
  if (!record) return stop(record.error());

  const bool merging = in_batch() && program_->reads_record;
  if (merging) {
    writer_.defer(mesh, *record);
  } else {
    writer_.draw(mesh, *record);
  }
  ++writer_.counts.draws;
  lane_.open(*state_, *program_, values, signature, merging);
}

void Recording::draw_with_new_set(Mesh mesh) {
  if (auto drawn = lane_.draw_with_new_set(mesh); !drawn) stop(drawn.error());
}

bool Recording::prepare(std::span<const Value> values) {
  flush();
  if (!has_program("prepare")) return false;
  if (program_->drawn_by != DrawnBy::host) {
    stop(fail(ErrorCode::wrong_order,
              "prepare() needs a program made with DrawnBy::host; this one is for draw()"));
  } else if (const auto delivered = state_->deliver(*program_, values, writer_); !delivered) {
    stop(delivered.error());
  }
  return !error_;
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
  if (state_ != nullptr) state_->forget_bindings();
}

}  // namespace ferry::vk
