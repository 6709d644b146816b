#include "vulkan/binding/bindless_array.hpp"

#include <algorithm>

#include "message.hpp"
#include "vulkan/binding/descriptor_limits.hpp"
#include "vulkan/binding/host_object.hpp"

namespace ferry::vk {
namespace {

/// The longest array that is worth having. Some drivers pay for its full length in every set.
std::uint32_t longest_useful_array(const DriverFaults& faults) {
  if (faults.reads_past_variable_counts) return 1U << 12;
  return faults.ignores_variable_counts ? 1U << 14 : 1U << 18;
}

/// Describes the pool for one set of a bindless layout.
class BindlessPoolInfo {
 public:
  /// The set will hold at least `descriptors`.
  BindlessPoolInfo(const DescriptorSetLayout& layout, std::uint32_t descriptors);

  /// The result points into this object.
  [[nodiscard]] VkDescriptorPoolCreateInfo create_info() const;
  /// The variable count to allocate the set with.
  [[nodiscard]] std::uint32_t length() const { return size_.descriptorCount; }

 private:
  VkDescriptorPoolSize size_;
};

BindlessPoolInfo::BindlessPoolInfo(const DescriptorSetLayout& layout, std::uint32_t descriptors) {
  const VkDescriptorSetLayoutBinding& array = layout.shape().bindings.front().layout;
  const bool needs_all = layout.device().faults.reads_past_variable_counts;
  size_ = {array.descriptorType, needs_all ? array.descriptorCount : descriptors};
}

VkDescriptorPoolCreateInfo BindlessPoolInfo::create_info() const {
  return {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
          .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
          .maxSets = 1,
          .poolSizeCount = 1,
          .pPoolSizes = &size_};
}

class BindlessSet final : public BindlessArray {
 public:
  BindlessSet(BufferMemory& memory, std::shared_ptr<const DescriptorSetLayout> layout,
              std::uint32_t length)
      : memory_(memory), layout_(std::move(layout)), length_(length) {}
  BindlessSet(const BindlessSet&) = delete;
  BindlessSet& operator=(const BindlessSet&) = delete;
  ~BindlessSet() override {
    if (set_ != VK_NULL_HANDLE) memory_.remove_sets(1);
    if (pool_.handle != VK_NULL_HANDLE) memory_.destroy_pool(pool_);
  }

  Result<void> allocate() {
    const BindlessPoolInfo pool_info(*layout_, length_);
    const auto pool = memory_.create_pool(pool_info.create_info(), layout_->name());
    if (!pool) return pool.error();
    pool_ = *pool;
    if (auto counted = memory_.add_sets(1); !counted) return counted;
    VkDescriptorSet made = VK_NULL_HANDLE;
    if (const VkResult result = layout_->allocate(pool_.handle, {&made, 1}, pool_info.length());
        result != VK_SUCCESS) {
      memory_.remove_sets(1);
      return memory_.device().refusal("vkAllocateDescriptorSets", result);
    }
    set_ = made;
    return {};
  }

  [[nodiscard]] Handle handle() const override { return erase_handle(set_); }

  // Only one binding can vary in length, so a texture or a sampler alone takes a combined
  // descriptor too. The shader reads one half of it; the other is borrowed from the row.
  void write(std::uint32_t first, std::span<const Descriptor> textures,
             std::span<const Descriptor> row) override {
    VkDescriptorImageInfo spare{};
    for (const Descriptor& texture : row) {
      const auto [sampler, view, layout] = image_of(texture);
      if (spare.sampler == VK_NULL_HANDLE) spare.sampler = sampler;
      if (spare.imageView == VK_NULL_HANDLE) spare = {spare.sampler, view, layout};
    }
    const bool needs_sampler =
        binding().descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    // The plan sees to it that a program which reads one half is given another.
    if (spare.imageView == VK_NULL_HANDLE || (needs_sampler && spare.sampler == VK_NULL_HANDLE))
      return;
    std::uint32_t element = first;
    for (const Descriptor& texture : textures) {
      VkDescriptorImageInfo image = image_of(texture);
      if (image.sampler == VK_NULL_HANDLE) image.sampler = spare.sampler;
      if (image.imageView == VK_NULL_HANDLE)
        image = {image.sampler, spare.imageView, spare.imageLayout};
      // The elements that are not given are filled too, so that many rows are one write.
      if (first_unsent_ + unsent_.size() != element) publish();
      if (unsent_.empty()) first_unsent_ = element;
      unsent_.push_back(image);
      ++element;
    }
    if (unsent_.size() >= most_unsent) publish();
  }

  void publish() override {
    if (unsent_.empty()) return;
    const VkWriteDescriptorSet all{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set_,
                                   .dstBinding = binding().binding,
                                   .dstArrayElement = first_unsent_,
                                   .descriptorCount = static_cast<std::uint32_t>(unsent_.size()),
                                   .descriptorType = binding().descriptorType,
                                   .pImageInfo = unsent_.data()};
    memory_.device().vkUpdateDescriptorSets(memory_.device().handle, 1, &all, 0, nullptr);
    unsent_.clear();
  }

  // Descriptors are copied, not written again: the host may have destroyed the textures of a
  // material that it no longer draws, which a copy allows.
  void copy(const BindlessArray& smaller) override {
    const auto& from = static_cast<const BindlessSet&>(smaller);
    const VkCopyDescriptorSet all{.sType = VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                  .srcSet = from.set_,
                                  .srcBinding = binding().binding,
                                  .dstSet = set_,
                                  .dstBinding = binding().binding,
                                  .descriptorCount = from.length_};
    memory_.device().vkUpdateDescriptorSets(memory_.device().handle, 0, nullptr, 1, &all);
  }

 private:
  static constexpr std::size_t most_unsent = 256;

  [[nodiscard]] const VkDescriptorSetLayoutBinding& binding() const {
    return layout_->shape().bindings.front().layout;
  }

  BufferMemory& memory_;
  std::shared_ptr<const DescriptorSetLayout> layout_;
  std::uint32_t length_;
  DescriptorPool pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  /// Consecutive elements that wait for one call of the driver.
  std::uint32_t first_unsent_ = 0;
  std::vector<VkDescriptorImageInfo> unsent_;
};

/// Makes the layout and allocates a small set of it, as a material table does for its first row.
Result<void> try_bindless_set(const std::shared_ptr<const Device>& device, SetShape shape) {
  constexpr std::uint32_t first_descriptors = 64;
  if (!DescriptorSetLayout::support(*device, shape).supported) {
    return fail(ErrorCode::unsupported,
                "vkGetDescriptorSetLayoutSupport says that the layout is not supported");
  }
  const auto layout =
      DescriptorSetLayout::create(device, std::move(shape), "trial of a bindless array");
  if (!layout) return layout.error();

  const BindlessPoolInfo pool_info(**layout, first_descriptors);
  const VkDescriptorPoolCreateInfo info = pool_info.create_info();
  VkDescriptorPool pool = VK_NULL_HANDLE;
  VkResult result = device->vkCreateDescriptorPool(device->handle, &info, nullptr, &pool);
  if (result != VK_SUCCESS) return device->refusal("vkCreateDescriptorPool", result);
  VkDescriptorSet set = VK_NULL_HANDLE;
  result = (*layout)->allocate(pool, {&set, 1}, pool_info.length());
  device->vkDestroyDescriptorPool(device->handle, pool, nullptr);
  if (result != VK_SUCCESS) return device->refusal("vkAllocateDescriptorSets", result);
  return {};
}

}  // namespace

SetShape bindless_shape(const Interface& all, const TextureArray& array, std::uint32_t length) {
  StageMask stages = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  for (const Slot slot : array.textures) {
    const Resource& texture = *all.find(slot);
    stages |= texture.used_in;
    if (texture.kind != ResourceKind::sampled_image)
      type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
  SetShape shape({{.layout = {array.slot.binding, type, length, stage_flags(stages)}}},
                 VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT);
  shape.has_variable_count = true;
  return shape;
}

Result<std::uint32_t> find_bindless_length(const std::shared_ptr<const Device>& device,
                                           const Interface& all, const TextureArray& array,
                                           std::uint32_t least, std::uint64_t others) {
  const auto room = static_cast<std::uint32_t>(
      device->max_bindless - std::min<std::uint64_t>(others, device->max_bindless));
  std::uint32_t length = std::min(room, longest_useful_array(device->faults));
  // maxPerSetDescriptors is only what every set is guaranteed, so the driver is asked for more.
  if (const auto support = DescriptorSetLayout::support(*device, bindless_shape(all, array, 1));
      support.supported && support.max_variable_count != 0) {
    length = std::min(length, support.max_variable_count);
  }
  if (length < least) {
    return fail(ErrorCode::limit_exceeded, "the device has room for only ", length,
                " more descriptors");
  }
  for (;; length = std::max(length / 2, least)) {
    const auto tried = try_bindless_set(device, bindless_shape(all, array, length));
    if (tried) return length;
    if (length == least) return within(tried.error(), "the driver refuses a bindless array");
  }
}

Result<std::unique_ptr<BindlessArray>> create_bindless_set(
    BufferMemory& memory, std::shared_ptr<const DescriptorSetLayout> layout, std::uint32_t length) {
  auto set = std::make_unique<BindlessSet>(memory, std::move(layout), length);
  if (auto allocated = set->allocate(); !allocated) return allocated.error();
  return std::unique_ptr<BindlessArray>(std::move(set));
}

}  // namespace ferry::vk
