#include "resources/gpu_draw_list.hpp"

#include <algorithm>
#include <bit>

#include "message.hpp"

namespace ferry {

Result<std::shared_ptr<GpuDrawListState>> GpuDrawListState::create(
    const std::shared_ptr<DrawListState>& list, const std::shared_ptr<ResourceStore>& store) {
  if (auto own = list->table->check_usable_by(store->backend()); !own) return own.error();
  if (auto ordered = list->check_readable_by_shaders(); !ordered) return ordered.error();
  if (const char* feature = store->backend().traits.lacks_first_instance)
    return fail(ErrorCode::unsupported, "a GpuDrawList needs ", feature, ", which is not enabled");
  return std::make_shared<GpuDrawListState>(list, store);
}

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
              "row; }, or on WebGPU a picked_draws()");
}

bool GpuDrawListState::draws_by_count() const {
  const DeviceTraits& traits = store_->backend().traits;
  return traits.counts_indirect_draws && room() <= traits.most_indirect_draws;
}

Result<void> GpuDrawListState::choose_buffer(std::uint32_t size) {
  const auto is_idle = [this](const std::shared_ptr<const LastingPage>& buffer) {
    return buffer->last_use() <= store_->deletions().finished();
  };
  if (store_->backend().traits.fills_before_commands && buffer_) {
    earlier_.push_back(std::move(buffer_));
    if (const auto idle = std::ranges::find_if(earlier_, is_idle); idle != earlier_.end()) {
      buffer_ = std::move(*idle);
      earlier_.erase(idle);
    }
  }
  if (buffer_ && buffer_->page.size >= size) return {};
  auto larger =
      store_->create_page(std::min(std::bit_ceil(size), store_->backend().traits.largest_page),
                          PageUse::device, text("chosen ", list->entries().name()));
  if (!larger) return within(larger.error(), "a GpuDrawList");
  buffer_ = *std::move(larger);
  return {};
}

Result<Placement> GpuDrawListState::begin_writing(FrameNumber frame, CommandEncoder& encoder) {
  written_in_.reset();
  const std::uint32_t least = store_->backend().traits.binds_empty_arrays ? 0 : 1;
  const std::uint32_t size =
      draws_offset + std::max(room(), least) * std::uint32_t{sizeof(ListedDraw)};
  if (const std::uint32_t range = store_->backend().limits.storage.max_range; size > range) {
    return fail(ErrorCode::limit_exceeded, "a GpuDrawList of ", room(), " places takes ", size,
                " bytes, and the device's range is ", range);
  }
  if (auto chosen = choose_buffer(size); !chosen) return chosen.error();
  buffer_->use_in(frame);
  encoder.barrier(CommandEncoder::Work::any, CommandEncoder::Work::transfers);
  encoder.fill_with_zeros(buffer_->page, draws_by_count() ? draws_offset : size);
  encoder.barrier(CommandEncoder::Work::transfers, CommandEncoder::Work::any);
  return Placement{&buffer_->page, 0, size};
}

void GpuDrawListState::end_writing(CommandEncoder& encoder) {
  encoder.barrier(CommandEncoder::Work::dispatches, CommandEncoder::Work::any);
  written_in_ = epoch();
}

Result<void> GpuDrawListState::check_written() const {
  if (written_in_ == epoch()) return {};
  return fail(ErrorCode::upload_pending, "the GpuDrawList of table '", list->table->rows.name(),
              "' was not given to dispatch_into()",
              written_in_ ? " since its list changed or a frame was abandoned" : "");
}

IndirectDraws GpuDrawListState::commands(FrameNumber frame, Mesh::Source source) const {
  buffer_->use_in(frame);
  return {source, &buffer_->page,     draws_offset,
          room(), sizeof(ListedDraw), draws_by_count() ? std::optional(0U) : std::nullopt};
}

}  // namespace ferry
