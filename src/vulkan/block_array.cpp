#include <ferry/layout/packing_rules.hpp>
#include <ferry/vulkan/context.hpp>

#include <cstring>

#include "align.hpp"
#include "message.hpp"
#include "record/runtime.hpp"
#include "resources/access.hpp"
#include "vulkan/memory/buffer_memory.hpp"

namespace ferry::vk {

/// What stands behind a BlockArray.
class BlockArrayState {
 public:
  /// One of the frames that published a copy.
  struct Reader {
    FrameNumber frame;
    DeletionQueue::Time since;
  };

  struct Copy {
    ChangeList outdated;
    std::vector<Reader> readers;
  };

  static Result<std::shared_ptr<BlockArrayState>> create(const HostType& type,
                                                         const BlockArrayOptions& options,
                                                         std::shared_ptr<ResourceStore> store);

  /// Fails with limit_exceeded, naming the array.
  [[nodiscard]] Result<void> check(std::string_view what, std::uint32_t index,
                                   std::size_t end) const;

  std::shared_ptr<ResourceStore> store;
  std::string name;
  CopyPlan packing;
  std::uint32_t count = 0;
  /// Bytes of one block, between two blocks, and between two copies.
  std::uint32_t block_size = 0;
  std::uint32_t stride = 0;
  std::uint32_t copy_size = 0;
  /// The blocks, packed, `block_size` apart.
  std::vector<std::byte> blocks;
  std::vector<Copy> copies;
  std::uint32_t published = 0;
  std::shared_ptr<const LastingPage> buffer;
};

Result<std::shared_ptr<BlockArrayState>> BlockArrayState::create(
    const HostType& type, const BlockArrayOptions& options, std::shared_ptr<ResourceStore> store) {
  auto array = std::make_shared<BlockArrayState>();
  array->name = text("array of ", to_string(type));
  if (options.count == 0 || options.copies == 0) {
    return fail(ErrorCode::invalid_argument, "an ", array->name,
                " needs a count and copies of at least 1");
  }
  const auto block = lay_out(type, options.packing);
  if (!block) return block.error();
  auto packing = CopyPlan::match(type, *block);
  if (!packing) return packing.error();
  if (packing->has_runtime_array()) {
    return fail(ErrorCode::unsupported, "the blocks of an ", array->name,
                " must have a fixed size, which a std::span or std::vector has not");
  }

  const Device& device = static_cast<const BufferMemory&>(store->backend()).device();
  const BufferLimits& limits =
      is_for_uniforms(options.packing) ? device.limits.uniform : device.limits.storage;
  array->block_size = packing->padded_size();
  if (array->block_size > limits.max_range) {
    return fail(ErrorCode::limit_exceeded, "a block of an ", array->name, " has ",
                array->block_size, " bytes, and the device's range is ", limits.max_range);
  }
  // Either kind of descriptor may be pointed at it, and copies never share an atom.
  array->stride = align_up(array->block_size, device.buffer_alignment());
  const auto copy_size =
      align_up(std::uint64_t{array->stride} * options.count, device.vk_limits.nonCoherentAtomSize);
  if (copy_size > max_page_bytes / options.copies) {
    return fail(ErrorCode::limit_exceeded, options.copies, " copies of an ", array->name,
                ", each of ", copy_size, " bytes, exceed the limit of ", max_page_bytes);
  }
  array->copy_size = static_cast<std::uint32_t>(copy_size);

  const std::uint32_t size = array->copy_size * options.copies;
  auto buffer = store->create_page(size, PageUse::stream, array->name);
  if (!buffer) return within(buffer.error(), array->name);
  std::memset((*buffer)->page.bytes, 0, size);
  if (auto flushed = store->backend().publish((*buffer)->page, 0, size); !flushed)
    return flushed.error();

  array->store = std::move(store);
  array->packing = *std::move(packing);
  array->count = options.count;
  array->blocks.resize(std::size_t{array->block_size} * options.count);
  array->copies.resize(options.copies);
  array->buffer = *std::move(buffer);
  return array;
}

Result<void> BlockArrayState::check(std::string_view what, std::uint32_t index,
                                    std::size_t end) const {
  if (index < end) return {};
  return fail(ErrorCode::limit_exceeded, what, " ", index, " is past the end of an ", name,
              ", which has ", end);
}

Result<AnyBlockArray> Context::make_block_array(const HostType& type,
                                                const BlockArrayOptions& options) const {
  auto state = BlockArrayState::create(type, options, runtime_->store());
  if (!state) return state.error();
  return AnyBlockArray(*std::move(state));
}

Result<void> AnyBlockArray::update_block(std::uint32_t index, const void* value) {
  BlockArrayState& array = *state_;
  if (index >= array.count) return array.check("block", index, array.count);
  array.packing.pack(&array.blocks[std::size_t{index} * array.block_size], value);
  for (BlockArrayState::Copy& copy : array.copies) copy.outdated.add(index);
  return {};
}

Result<void> AnyBlockArray::publish(const Frame& frame, std::optional<std::uint32_t> copy) {
  BlockArrayState& array = *state_;
  if (auto open = Runtime::use_in(frame, array.store->backend()); !open) return open;
  const FrameNumber number = ferry::detail::Access::number(frame);
  const FrameNumber count = copies();
  const std::uint32_t chosen =
      copy.value_or(static_cast<std::uint32_t>((number % count + count) % count));
  if (auto exists = array.check("copy", chosen, copies()); !exists) return exists;

  auto& [outdated, readers] = array.copies[chosen];
  const DeletionQueue& frames = array.store->deletions();
  std::erase_if(readers, [&](const BlockArrayState::Reader& reader) {
    return frames.is_over(reader.frame, reader.since);
  });
  if (!outdated.empty()) {
    if (!readers.empty()) {
      return fail(ErrorCode::wrong_order, "frame ", number, " would change copy ", chosen,
                  " of an ", array.name, ", which unfinished frame ", readers.back().frame,
                  " may be reading");
    }
    const Page& page = array.buffer->page;
    const auto place_of = [&](std::uint32_t block) {
      return chosen * array.copy_size + block * array.stride;
    };
    const std::span<const std::uint32_t> changed = outdated.sorted();
    for (const std::uint32_t block : changed) {
      std::memcpy(page.bytes + place_of(block),
                  &array.blocks[std::size_t{block} * array.block_size], array.block_size);
    }
    const auto flushed = array.store->backend().publish(
        page, place_of(changed.front()), place_of(changed.back()) + array.block_size);
    if (!flushed) return flushed.error();
    outdated.clear();
  }
  if (readers.empty() || readers.back().frame != number) readers.push_back({number, frames.now()});
  array.published = chosen;
  return {};
}

Result<std::uint32_t> AnyBlockArray::offset(std::uint32_t index,
                                            std::optional<std::uint32_t> copy) const {
  const BlockArrayState& array = *state_;
  const std::uint32_t chosen = copy.value_or(array.published);
  if (index >= array.count) return array.check("block", index, array.count).error();
  if (chosen >= copies()) return array.check("copy", chosen, copies()).error();
  return chosen * array.copy_size + index * array.stride;
}

VkDescriptorBufferInfo AnyBlockArray::descriptor() const {
  return {buffer_of(state_->buffer->page), 0, state_->block_size};
}

std::uint32_t AnyBlockArray::stride() const { return state_->stride; }

std::uint32_t AnyBlockArray::size() const { return state_->count; }

std::uint32_t AnyBlockArray::copies() const {
  return static_cast<std::uint32_t>(state_->copies.size());
}

}  // namespace ferry::vk
