#include "vulkan/pool_chain.hpp"

#include <algorithm>
#include <array>

namespace ferry::vk {
namespace {

constexpr std::uint32_t first_pool_sets = 16;
constexpr std::uint32_t largest_pool_sets = 4096;
/// Keeps pools modest for sets that hold large arrays.
constexpr std::uint32_t largest_pool_descriptors = 32768;
constexpr std::size_t most_sets_per_call = 64;

}  // namespace

PoolChain::PoolChain(const Device& device, Supply& supply, VkDescriptorSetLayout layout,
                     const SetShape& shape)
    : device_(device), supply_(supply), layout_(layout), shape_(shape) {}

Result<void> PoolChain::allocate(std::vector<VkDescriptorSet>& sets) {
  std::array<VkDescriptorSetLayout, most_sets_per_call> layouts{};
  layouts.fill(layout_);
  const std::size_t had = sets.size();
  bool refused = false;
  for (;; ++current_) {
    const bool fresh = current_ == pools_.size();
    if (fresh) {
      if (auto added = add_pool(); !added) return added;
    }
    Pool& pool = pools_[current_];
    const std::uint32_t room = pool.capacity - pool.allocated;
    if (room == 0) continue;

    const auto count =
        std::min(room, static_cast<std::uint32_t>(std::clamp<std::size_t>(had, 1, layouts.size())));
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool.pool.handle,
                                           .descriptorSetCount = count,
                                           .pSetLayouts = layouts.data()};
    sets.resize(had + count);
    const VkResult result = device_.vkAllocateDescriptorSets(device_.handle, &info, &sets[had]);
    if (result == VK_SUCCESS) {
      pool.allocated += count;
      return {};
    }
    sets.resize(had);
    // A driver may call a pool full before our count does. Only a new pool's second no is final.
    const bool full = result == VK_ERROR_OUT_OF_POOL_MEMORY || result == VK_ERROR_FRAGMENTED_POOL;
    if (!full || (fresh && refused)) return driver_error("vkAllocateDescriptorSets", result);
    refused = true;
    pool.allocated = pool.capacity;
  }
}

Result<void> PoolChain::add_pool() {
  const std::uint32_t largest =
      std::clamp(largest_pool_descriptors / shape_.descriptor_count, 1U, largest_pool_sets);
  const std::uint32_t capacity =
      std::min(largest, pools_.empty() ? first_pool_sets : pools_.back().capacity * 2);

  std::vector<VkDescriptorPoolSize> sizes;
  for (const SetBinding& binding : shape_.bindings) {
    const VkDescriptorType type = binding.layout.descriptorType;
    auto size = std::ranges::find(sizes, type, &VkDescriptorPoolSize::type);
    if (size == sizes.end()) size = sizes.insert(size, {type, 0});
    size->descriptorCount += binding.layout.descriptorCount * capacity;
  }
  const auto pool = supply_.acquire({.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = capacity,
                                     .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                     .pPoolSizes = sizes.data()});
  if (!pool) return pool.error();
  pools_.push_back({*pool, capacity});
  return {};
}

void PoolChain::reset() {
  for (Pool& pool : pools_) {
    if (pool.allocated != 0) device_.vkResetDescriptorPool(device_.handle, pool.pool.handle, 0);
    pool.allocated = 0;
  }
  current_ = 0;
}

void PoolChain::clear() {
  for (const Pool& pool : pools_) supply_.release(pool.pool);
  pools_.clear();
  current_ = 0;
}

bool PoolChain::is_oversized_for(std::size_t sets) const {
  std::size_t capacity = 0;
  for (const Pool& pool : pools_) capacity += pool.capacity;
  return capacity > 4 * sets + first_pool_sets;
}

}  // namespace ferry::vk
