#include "bench/hand/setup.hpp"

#include <algorithm>
#include <cstring>

#include "bench_shaders.hpp"

namespace ferry::tool::bench::hand {
namespace {

gpu::Owned<VkPipelineLayout> make_layout(VkDevice device, VkDescriptorSetLayout camera_set,
                                         VkDescriptorSetLayout object_set,
                                         const std::optional<Shading>& shading) {
  const bool pushed = object_set == VK_NULL_HANDLE;
  std::vector sets{camera_set};
  if (!pushed) sets.push_back(object_set);
  if (shading) sets.push_back(shading->material_set);
  const VkPushConstantRange range{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Object)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = pushed ? 1U : 0U,
                                        .pPushConstantRanges = &range};
  return FERRY_GPU_CREATE(PipelineLayout, device, info);
}

}  // namespace

Functions::Functions(VkDevice device)
    : bind_sets(load<PFN_vkCmdBindDescriptorSets>(device, "vkCmdBindDescriptorSets")),
      push_constants(load<PFN_vkCmdPushConstants>(device, "vkCmdPushConstants")),
      draw(load<PFN_vkCmdDrawIndexed>(device, "vkCmdDrawIndexed")),
      draw_indirect(load<PFN_vkCmdDrawIndexedIndirect>(device, "vkCmdDrawIndexedIndirect")) {}

gpu::Owned<VkDescriptorSetLayout> make_set_layout(
    VkDevice device, const std::vector<VkDescriptorSetLayoutBinding>& bindings,
    VkDescriptorSetLayoutCreateFlags flags) {
  const VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .flags = flags,
      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
      .pBindings = bindings.data()};
  return FERRY_GPU_CREATE(DescriptorSetLayout, device, info);
}

gpu::Owned<VkDescriptorPool> make_pool(VkDevice device, std::uint32_t sets,
                                       const std::vector<VkDescriptorPoolSize>& sizes,
                                       const void* next) {
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .pNext = next,
                                        .maxSets = sets,
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  return FERRY_GPU_CREATE(DescriptorPool, device, info);
}

std::vector<VkDescriptorSet> allocate_sets(VkDevice device, VkDescriptorPool pool,
                                           VkDescriptorSetLayout layout, std::uint32_t count) {
  const std::vector layouts(count, layout);
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool,
                                         .descriptorSetCount = count,
                                         .pSetLayouts = layouts.data()};
  std::vector<VkDescriptorSet> sets(count);
  gpu::check(vkAllocateDescriptorSets(device, &info, sets.data()), "vkAllocateDescriptorSets");
  return sets;
}

Place place_of(std::span<const gpu::Buffer> buffers) {
  const auto local = [](const gpu::Buffer& buffer) { return buffer.device_local(); };
  if (std::all_of(buffers.begin(), buffers.end(), local)) return Place::device;
  return std::any_of(buffers.begin(), buffers.end(), local) ? Place::mixed : Place::host;
}

Buffers::Buffers(const gpu::Device& device, VkDeviceSize size, VkBufferUsageFlags usage,
                 gpu::Memory memory) {
  for (gpu::Buffer& buffer : buffers_) buffer = gpu::Buffer(device, size, usage, memory);
}

Sets::Sets(const gpu::Device& device, const Buffers& buffers, const Shape& shape)
    : layout_(make_set_layout(device.handle(), {{0, shape.type, 1, VK_SHADER_STAGE_VERTEX_BIT}})) {
  const std::uint32_t total = shape.count * frames_in_flight;
  pool_ = make_pool(device.handle(), total, {{shape.type, total}});
  for (std::size_t slot = 0; slot < frames_in_flight; ++slot) {
    sets_[slot] = allocate_sets(device.handle(), pool_.get(), layout(), shape.count);
    for (std::uint32_t index = 0; index < shape.count; ++index) {
      const VkDescriptorBufferInfo range{buffers.handle(slot), VkDeviceSize{index} * shape.stride,
                                         shape.range};
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = sets_[slot][index],
                                       .descriptorCount = 1,
                                       .descriptorType = shape.type,
                                       .pBufferInfo = &range};
      vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
    }
  }
}

Pipeline::Pipeline(const Rig& rig, std::span<const std::uint32_t> vertex_shader,
                   VkDescriptorSetLayout object_set, const std::optional<Shading>& shading)
    : vk(rig.device().handle()),
      cameras_(rig.device(), sizeof(Camera), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
               gpu::Memory::mapped_device),
      camera_sets_(rig.device(), cameras_, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sizeof(Camera)}),
      layout_(make_layout(rig.device().handle(), camera_sets_.layout(), object_set, shading)),
      pipeline_(rig.make_pipeline(layout_.get(), vertex_shader,
                                  shading ? shading->shader : bench_shaders::color_frag)) {}

VkPipelineLayout Pipeline::bind(const Frame& frame) const {
  std::memcpy(cameras_.mapped(frame.slot()), &frame.camera, sizeof(Camera));
  vkCmdBindPipeline(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
  vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 1,
               camera_sets_.of(frame.slot()), 0, nullptr);
  return layout_.get();
}

BufferRow::BufferRow(const Rig& rig, std::span<const std::uint32_t> vertex_shader,
                     gpu::Memory memory, const Sets::Shape& shape)
    : stride_(shape.stride),
      objects_(rig.device(), size_of_objects(rig, stride_),
               shape.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
                                                               : VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
               memory),
      sets_(rig.device(), objects_, shape),
      pipeline_(rig, vertex_shader, sets_.layout()) {}

std::uint32_t uniform_stride(const gpu::Device& device) {
  const VkDeviceSize alignment = device.limits().minUniformBufferOffsetAlignment;
  return static_cast<std::uint32_t>((sizeof(Object) + alignment - 1) / alignment * alignment);
}

}  // namespace ferry::tool::bench::hand
