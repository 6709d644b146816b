#include "vulkan/gpu_draw_list_state.hpp"

#include <bit>

#include "message.hpp"
#include "vulkan/barrier.hpp"

namespace ferry::vk {

Result<void> GpuDrawListState::check_fits(const Resource& block) const {
  if (block.kind == ResourceKind::storage_block && block.block->members.size() == 2) {
    const ShaderMember& count = block.block->members.front();
    const ShaderMember& draws = block.block->members.back();
    if (same_layout(count.type, {.scalar = Scalar::u32}) && draws.offset == draws_offset &&
        draws.type.kind == ShaderType::Kind::array && draws.type.count == 0 &&
        draws.type.stride == sizeof(ListedDraw) &&
        same_layout(draws.type.element(), list->draws->format().row))
      return {};
  }
  return fail(ErrorCode::type_mismatch, to_string(block),
              " can't take a GpuDrawList, which is a std430 storage block of { uint count; Draw "
              "draws[]; } with struct Draw { uint count, instances, first, base, first_instance, "
              "row; }");
}

Result<Buffer> GpuDrawListState::begin_writing(FrameNumber frame, VkCommandBuffer commands) {
  written_in_.reset();
  const std::uint32_t size = draws_offset + room() * std::uint32_t{sizeof(ListedDraw)};
  if (!buffer_ || buffer_->page->size < size) {
    auto larger = store_->page(std::bit_ceil(size), MemoryUse::device,
                               text("chosen ", list->entries().name()));
    if (!larger) return within(larger.error(), "a GpuDrawList");
    buffer_ = *std::move(larger);
  }
  buffer_->last_use.raise(frame);
  VkBuffer handle = buffer_of(*buffer_->page);
  barrier(device(), commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT);
  device().vkCmdFillBuffer(commands, handle, 0, draws_by_count() ? draws_offset : size, 0);
  barrier(device(), commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  return Buffer{handle, 0, size};
}

void GpuDrawListState::end_writing(VkCommandBuffer commands) {
  barrier(device(), commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  written_in_ = epoch();
}

Result<void> GpuDrawListState::check_written() const {
  if (written_in_ == epoch()) return {};
  return fail(ErrorCode::upload_pending, "the GpuDrawList of table '", list->table->rows.name(),
              "' was not given to dispatch_into()",
              written_in_ ? " since its list changed or a frame was abandoned" : "");
}

void GpuDrawListState::draw(FrameNumber frame, Mesh::Source source, CommandWriter& writer) const {
  buffer_->last_use.raise(frame);
  const CommandWriter::Indirect commands{source, buffer_of(*buffer_->page), draws_offset, room(),
                                         sizeof(ListedDraw)};
  if (draws_by_count()) {
    writer.draw_counted(commands, 0);
  } else {
    writer.draw_indirect(commands);
  }
}

}  // namespace ferry::vk
