#include <ferry/webgpu/block_array.hpp>

#include <deque>

#include "align.hpp"
#include "message.hpp"
#include "record/runtime.hpp"
#include "webgpu/program/webgpu_layout.hpp"
#include "wgsl/names.hpp"

namespace ferry::webgpu {

/// What stands behind a BlockArray: buffers of slots, and the slot that each block is in.
class BlockArrayState {
 public:
  struct Place {
    std::uint32_t buffer;
    std::uint32_t offset;
  };
  struct Block {
    Place place;
    /// The newest frame that was told its place, and the one before.
    FrameNumber last_use = INT64_MIN;
    FrameNumber earlier_use = INT64_MIN;
    /// How many frames had been abandoned when the newest was told.
    std::uint64_t abandoned_before = 0;
  };
  struct SlotBuffer {
    std::shared_ptr<const LastingPage> page;
    Ref<WGPUBindGroup> group;
    std::vector<Span> changed = {};
  };

  [[nodiscard]] BufferMemory& memory() const {
    return static_cast<BufferMemory&>(store->backend());
  }

  /// Whether a draw that is yet to be submitted may read the block where it is.
  [[nodiscard]] bool is_in_use(const Block& block) const {
    const DeletionQueue& frames = store->deletions();
    const bool was_abandoned = block.abandoned_before != frames.abandoned_frames() &&
                               block.last_use == frames.last_abandoned();
    return (was_abandoned ? block.earlier_use : block.last_use) > frames.finished();
  }

  /// Adds a buffer of up to `wanted` slots, which are then spare.
  Result<void> add_buffer(std::uint32_t wanted) {
    const Device& device = memory().device();
    const std::uint32_t slots = std::clamp(device.largest_page / stride, 1U, wanted);
    auto page =
        store->create_page((slots - 1) * stride + binding_size, PageUse::slots, "block array");
    if (!page) return page.error();
    const WGPUBindGroupEntry entry{
        .binding = binding, .buffer = buffer_of((*page)->page), .size = binding_size};
    const WGPUBindGroupDescriptor descriptor{.label = string_of("ferry: block array"),
                                             .layout = layout.get(),
                                             .entryCount = 1,
                                             .entries = &entry};
    Ref group(wgpuDeviceCreateBindGroup(device.handle.get(), &descriptor));
    if (!group) return gave_null("wgpuDeviceCreateBindGroup");
    for (std::uint32_t slot = 0; slot < slots; ++slot)
      spare.push_back({static_cast<std::uint32_t>(buffers.size()), slot * stride});
    buffers.push_back({*std::move(page), std::move(group)});
    return {};
  }

  Result<Place> take_spare(std::uint32_t wanted) {
    if (spare.empty()) {
      const auto unused = std::partition(left.begin(), left.end(),
                                         [&](const Block& block) { return is_in_use(block); });
      for (auto block = unused; block != left.end(); ++block) spare.push_back(block->place);
      left.erase(unused, left.end());
    }
    if (spare.empty()) {
      if (auto added = add_buffer(wanted); !added) return added.error();
    }
    const Place place = spare.front();
    spare.pop_front();
    return place;
  }

  [[nodiscard]] Error past_the_end(std::uint32_t index) const {
    return fail(ErrorCode::limit_exceeded, "block ", index, " is past the end of an array of ",
                blocks.size(), " ", to_string(*type));
  }

  std::shared_ptr<ResourceStore> store;
  OwnedType type;
  CopyPlan copy;
  std::uint32_t binding = 0;
  std::uint32_t binding_size = 0;
  std::uint32_t stride = 0;
  Ref<WGPUBindGroupLayout> layout;
  std::vector<SlotBuffer> buffers;
  std::vector<Block> blocks;
  std::deque<Place> spare;
  /// Slots that blocks moved out of, which draws may still read.
  std::deque<Block> left;
};

Result<AnyBlockArray> Context::make_block_array(const HostType& type,
                                                const BlockArrayOptions& options) const {
  if (options.count == 0) return fail(ErrorCode::invalid_argument, "a block array needs a block");
  const auto block = block_of(type, Packing::wgsl_uniform);
  if (!block) return block.error();
  auto copy = CopyPlan::match(type, *block);
  if (!copy) return copy.error();
  const Device& device = static_cast<const BufferMemory&>(runtime_->backend()).device();
  const std::uint32_t size = copy->padded_size();
  if (size > device.limits.uniform.max_range) {
    return fail(ErrorCode::limit_exceeded, to_string(type), " takes ", size,
                " bytes, and the device's uniform binding size is ",
                device.limits.uniform.max_range);
  }
  const WGPUBindGroupLayoutEntry entry{
      .binding = options.binding,
      .visibility = options.visibility,
      .buffer = {
          .type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true, .minBindingSize = size}};
  const WGPUBindGroupLayoutDescriptor descriptor{
      .label = string_of("ferry: block array"), .entryCount = 1, .entries = &entry};
  auto state = std::make_shared<BlockArrayState>(
      BlockArrayState{runtime_->store(), own(type), *std::move(copy), options.binding, size,
                      align_up(size, device.limits.uniform.alignment),
                      Ref(wgpuDeviceCreateBindGroupLayout(device.handle.get(), &descriptor))});
  if (!state->layout) return gave_null("wgpuDeviceCreateBindGroupLayout");
  for (std::uint32_t rest = options.count; rest != 0; --rest) {
    const auto place = state->take_spare(rest);
    if (!place) return within(place.error(), "an array of ", options.count, " ", to_string(type));
    state->blocks.push_back({*place});
  }
  return AnyBlockArray(std::move(state));
}

Result<void> AnyBlockArray::update_block(std::uint32_t index, const void* value) {
  BlockArrayState& state = *state_;
  if (index >= size()) return state.past_the_end(index);
  BlockArrayState::Block& block = state.blocks[index];
  if (state.is_in_use(block)) {
    const auto moved = static_cast<std::uint32_t>(state.left.size());
    const auto place = state.take_spare(std::max(moved, 64U));
    if (!place) return within(place.error(), "a spare slot for block ", index);
    state.left.push_back(std::exchange(block, {*place}));
  }
  const std::uint32_t offset = block.place.offset;
  auto& [page, group, changed] = state.buffers[block.place.buffer];
  state.copy.pack(page->page.bytes + offset, value);
  if (!changed.empty() && offset >= changed.back().begin &&
      offset < changed.back().end + state.stride) {
    changed.back().end = std::max(changed.back().end, offset + state.binding_size);
  } else {
    changed.push_back({offset, offset + state.binding_size});
  }
  return {};
}

Result<BlockOffset> AnyBlockArray::offset(std::uint32_t index) const {
  if (index >= size()) return state_->past_the_end(index);
  BlockArrayState::Block& block = state_->blocks[index];
  const DeletionQueue& frames = state_->store->deletions();
  if (frames.newest() != block.last_use)
    block.earlier_use = std::exchange(block.last_use, frames.newest());
  block.abandoned_before = frames.abandoned_frames();
  if (block.last_use == INT64_MIN) {
    return fail(ErrorCode::wrong_order,
                "offset() came before Context::begin_frame(), which tells a block array what has "
                "been submitted; call that once a frame");
  }
  const BlockArrayState::SlotBuffer& buffer = state_->buffers[block.place.buffer];
  return BlockOffset{buffer.group.get(), block.place.offset, buffer_of(buffer.page->page)};
}

void AnyBlockArray::upload() {
  for (auto& [page, group, changed] : state_->buffers) state_->memory().send(page->page, changed);
}

WGPUBindGroupLayout AnyBlockArray::layout() const { return state_->layout.get(); }

Result<std::string> AnyBlockArray::wgsl(const std::string& name, std::uint32_t group) const {
  if (auto named = wgsl::check_name(name); !named) return named.error();
  wgsl::Types types({}, name + "_");
  const std::string stored = "ferry_block_" + name;
  std::string code = variable({group, state_->binding}, "<uniform>", stored,
                              types.stored(*state_->type, Packing::wgsl_uniform));
  for (const wgsl::Accessor& accessor : wgsl::Accessor::all_of(name, *state_->type))
    code += accessor.wgsl(types, false, stored);
  return text("\n", types.declarations(), code);
}

std::uint32_t AnyBlockArray::binding_size() const { return state_->binding_size; }

std::uint32_t AnyBlockArray::stride() const { return state_->stride; }

std::uint32_t AnyBlockArray::size() const {
  return static_cast<std::uint32_t>(state_->blocks.size());
}

}  // namespace ferry::webgpu
