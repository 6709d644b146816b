#include "vulkan/binding/descriptor_pools.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry::vk {
namespace {

constexpr std::uint32_t first_pool_sets = 16;
constexpr std::uint32_t largest_pool_sets = 4096;
/// Keeps pools modest for sets that hold large arrays.
constexpr std::uint32_t largest_pool_descriptors = 32768;

/// Exactly what `sets` sets take of each type, which for inline blocks is bytes.
std::vector<VkDescriptorPoolSize> pool_sizes(const SetShape& shape, std::uint32_t sets) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const SetBinding& binding : shape.bindings) {
    const VkDescriptorType type = binding.layout.descriptorType;
    auto size = std::ranges::find(sizes, type, &VkDescriptorPoolSize::type);
    if (size == sizes.end()) size = sizes.insert(size, {type, 0});
    size->descriptorCount += binding.layout.descriptorCount * sets;
  }
  // Older versions of Vulkan allow no pool without a size.
  if (sizes.empty()) sizes.push_back({VK_DESCRIPTOR_TYPE_SAMPLER, 1});
  return sizes;
}

}  // namespace

Result<void> DescriptorPools::allocate(std::vector<VkDescriptorSet>& sets) {
  if (layout_.shape().is_pushed()) {
    return fail(ErrorCode::unsupported, "a set of a push descriptor layout can't be allocated");
  }
  const std::size_t had = sets.size();
  bool refused = false;
  for (;; ++current_) {
    const bool fresh = current_ == pools_.size();
    if (fresh) {
      if (auto added = add_pool(); !added) return added;
    }
    Pool& pool = pools_[current_];
    if (pool.full || pool.allocated == pool.capacity) continue;

    const std::uint32_t count =
        std::min(pool.capacity - pool.allocated,
                 std::clamp(allocated_, 1U, DescriptorSetLayout::most_sets_per_call));
    if (auto counted = memory_.add_sets(count); !counted) return counted;
    sets.resize(had + count);
    const VkResult result = layout_.allocate(pool.pool.handle, std::span(sets).subspan(had));
    if (result == VK_SUCCESS) {
      pool.allocated += count;
      allocated_ += count;
      return {};
    }
    sets.resize(had);
    memory_.remove_sets(count);
    // A driver may call a pool full before our count does. Only a new pool's second no is final.
    const bool full = result == VK_ERROR_OUT_OF_POOL_MEMORY || result == VK_ERROR_FRAGMENTED_POOL;
    if (!full || (fresh && refused))
      return layout_.device().refusal("vkAllocateDescriptorSets", result);
    refused = true;
    pool.full = true;
  }
}

Result<void> DescriptorPools::add_pool() {
  const SetShape& shape = layout_.shape();
  const std::uint32_t weight = std::max(shape.descriptor_count + shape.inline_bytes / 64, 1U);
  const std::uint32_t largest =
      std::clamp(largest_pool_descriptors / weight, 1U, largest_pool_sets);
  // As much again as is in use: the demand so far, with headroom. A pool that was refused early
  // does not count, or each refusal would double the next.
  const std::uint32_t capacity = std::min(largest, std::max(first_pool_sets, allocated_));

  const std::vector<VkDescriptorPoolSize> sizes = pool_sizes(shape, capacity);
  const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
      .maxInlineUniformBlockBindings = shape.inline_count * capacity};
  VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .pNext = shape.inline_count != 0 ? &blocks : nullptr,
                                  .maxSets = capacity,
                                  .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                  .pPoolSizes = sizes.data()};
  if ((shape.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0) {
    info.flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
  }
  const auto create = [&] { return memory_.create_pool(info, layout_.name()); };
  const auto pool = pages_ != nullptr ? pages_->with_retry(create) : create();
  if (!pool) return pool.error();
  pools_.push_back({*pool, capacity});
  return {};
}

void DescriptorPools::reset() {
  const Device& device = layout_.device();
  for (Pool& pool : pools_) {
    if (pool.allocated != 0 || pool.full)
      device.vkResetDescriptorPool(device.handle, pool.pool.handle, 0);
    pool.allocated = 0;
    pool.full = false;
  }
  forget_sets();
}

void DescriptorPools::clear() {
  for (const Pool& pool : pools_) memory_.destroy_pool(pool.pool);
  pools_.clear();
  forget_sets();
}

void DescriptorPools::forget_sets() {
  if (allocated_ != 0) memory_.remove_sets(allocated_);
  allocated_ = 0;
  current_ = 0;
}

bool DescriptorPools::is_oversized_for(std::size_t sets) const {
  std::size_t capacity = 0;
  for (const Pool& pool : pools_) capacity += pool.capacity;
  return capacity > 4 * sets + first_pool_sets;
}

}  // namespace ferry::vk
