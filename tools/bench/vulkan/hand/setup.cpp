#include "bench/vulkan/hand/setup.hpp"

#include <algorithm>
#include <cstring>

namespace ferry::tool::bench::hand {
namespace {

Path path_of(const Sets::Shape& shape) {
  return shape.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ? Path::storage : Path::uniform;
}

}  // namespace

gpu::Owned<VkPipelineLayout> make_layout(const Rig& rig, VkDescriptorSetLayout first_set,
                                         VkDescriptorSetLayout object_set,
                                         VkDescriptorSetLayout material_set) {
  const bool pushed = object_set == VK_NULL_HANDLE;
  std::vector sets{first_set};
  if (!pushed) sets.push_back(object_set);
  if (material_set != VK_NULL_HANDLE) sets.push_back(material_set);
  const VkPushConstantRange range{readers(rig), 0, sizeof(Object)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = pushed ? 1U : 0U,
                                        .pPushConstantRanges = &range};
  return FERRY_GPU_CREATE(PipelineLayout, rig.device().handle(), info);
}

Functions::Functions(VkDevice device)
    : bind_pipeline(load<PFN_vkCmdBindPipeline>(device, "vkCmdBindPipeline")),
      bind_vertices(load<PFN_vkCmdBindVertexBuffers>(device, "vkCmdBindVertexBuffers")),
      bind_sets(load<PFN_vkCmdBindDescriptorSets>(device, "vkCmdBindDescriptorSets")),
      push_constants(load<PFN_vkCmdPushConstants>(device, "vkCmdPushConstants")),
      draw(load<PFN_vkCmdDrawIndexed>(device, "vkCmdDrawIndexed")),
      draw_indirect(load<PFN_vkCmdDrawIndexedIndirect>(device, "vkCmdDrawIndexedIndirect")),
      dispatch(load<PFN_vkCmdDispatch>(device, "vkCmdDispatch")) {}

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

void describe_buffer(const Rig& rig, VkDescriptorSet set, std::uint32_t binding,
                     VkDescriptorType type, const VkDescriptorBufferInfo& range) {
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstBinding = binding,
                                   .descriptorCount = 1,
                                   .descriptorType = type,
                                   .pBufferInfo = &range};
  vkUpdateDescriptorSets(rig.device().handle(), 1, &write, 0, nullptr);
}

void describe_textures(const Rig& rig, VkDescriptorSet set, std::uint32_t binding,
                       std::span<const std::uint32_t> textures) {
  std::vector<VkDescriptorImageInfo> images;
  for (const std::uint32_t texture : textures) {
    images.push_back(
        {rig.sampler(), rig.texture(texture), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
  }
  describe_images(rig.device().handle(), set, binding, images);
}

void describe_images(VkDevice device, VkDescriptorSet set, std::uint32_t binding,
                     const std::vector<VkDescriptorImageInfo>& images) {
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstBinding = binding,
                                   .descriptorCount = static_cast<std::uint32_t>(images.size()),
                                   .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                   .pImageInfo = images.data()};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

VkShaderStageFlags readers(const Rig& rig) {
  constexpr VkShaderStageFlags vertex = VK_SHADER_STAGE_VERTEX_BIT;
  if (rig.workload().kind == Kind::dispatches) return vertex | VK_SHADER_STAGE_COMPUTE_BIT;
  return rig.workload().kind == Kind::lit ? vertex | VK_SHADER_STAGE_FRAGMENT_BIT : vertex;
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

Sets::Sets(const Rig& rig, const Buffers& buffers, const Shape& shape)
    : layout_(make_set_layout(rig.device().handle(), {{0, shape.type, 1, readers(rig)}})) {
  const gpu::Device& device = rig.device();
  const std::uint32_t total = shape.count * frames_in_flight;
  pool_ = make_pool(device.handle(), total, {{shape.type, total}});
  for (std::size_t slot = 0; slot < frames_in_flight; ++slot) {
    sets_[slot] = allocate_sets(device.handle(), pool_.get(), layout(), shape.count);
    for (std::uint32_t index = 0; index < shape.count; ++index) {
      describe_buffer(rig, sets_[slot][index], 0, shape.type,
                      {buffers.handle(slot), VkDeviceSize{index} * shape.stride, shape.range});
    }
  }
}

Pipeline::Pipeline(const Rig& rig, Path path, VkDescriptorSetLayout object_set,
                   VkDescriptorSetLayout material_set, const OwnShaders& own)
    : vk(rig.device().handle()),
      lit_(rig.workload().kind == Kind::lit),
      object_stages_(readers(rig)),
      vertex_buffers_(rig.vertex_buffers().data()),
      camera_stride_(uniform_stride(rig.device(), lit_ ? sizeof(Lighting) : sizeof(Camera))),
      cameras_(rig.device(), VkDeviceSize{camera_stride_} * rig.workload().passes(),
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, gpu::Memory::mapped_device),
      camera_sets_(rig, cameras_,
                   {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, camera_stride_, camera_stride_,
                    rig.workload().passes()}),
      layout_(make_layout(rig, camera_sets_.layout(), object_set, material_set)) {
  const Kind kind = rig.workload().kind;
  for (std::uint32_t pipeline = 0; pipeline < rig.workload().pipelines; ++pipeline) {
    const std::vector usual = fragment_shader(kind, path, pipeline);
    pipelines_.push_back(
        rig.make_pipeline(layout(), own.vertex.empty() ? vertex_shader(kind, path) : own.vertex,
                          own.fragment.empty() ? usual : own.fragment));
  }
  if (rig.workload().shadow_passes != 0)
    pipelines_.push_back(rig.make_shadow_pipeline(layout(), shadow_shader(path)));
}

VkPipelineLayout Pipeline::bind(const Frame& frame) const {
  if (frame.first == 0) {
    const auto block = lit_ ? std::as_bytes(std::span(frame.lighting, 1))
                            : std::as_bytes(std::span(&frame.camera, 1));
    std::memcpy(cameras_.mapped(frame.slot()) + std::size_t{frame.pass} * camera_stride_,
                block.data(), block.size());
  }
  vk.bind_pipeline(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS,
                   (frame.depth_only() ? pipelines_.back() : pipelines_.front()).get());
  vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 1,
               camera_sets_.of(frame.slot()) + frame.pass, 0, nullptr);
  return layout_.get();
}

BufferRow::BufferRow(const Rig& rig, const Writer& writer, gpu::Memory memory,
                     const Sets::Shape& shape)
    : writer_(writer),
      stride_(shape.stride),
      objects_(rig.device(), size_of_objects(rig, stride_),
               path_of(shape) == Path::storage ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
                                               : VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
               memory),
      sets_(rig, objects_, shape),
      pipeline_(rig, path_of(shape), sets_.layout(), VK_NULL_HANDLE,
                {path_of(shape) == Path::storage ? writer.storage_shader : writer.uniform_shader}) {
}

std::uint32_t uniform_stride(const gpu::Device& device, std::size_t bytes) {
  const VkDeviceSize alignment = device.limits().minUniformBufferOffsetAlignment;
  return static_cast<std::uint32_t>((bytes + alignment - 1) / alignment * alignment);
}

}  // namespace ferry::tool::bench::hand
