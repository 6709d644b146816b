// Push descriptors, through a template, so that the driver has no VkWriteDescriptorSet to decode.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

constexpr VkDescriptorType descriptor_type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;

class PushDescriptor final : public Row {
 public:
  Work record(Frame frame) override {
    const std::uint32_t stride = stride_;
    const std::uint64_t bytes = copied.write(frame, objects_.mapped(frame.slot()), stride);
    const Functions vk = pipeline_.vk;
    VkDescriptorUpdateTemplate update = template_.get();
    VkPipelineLayout layout = pipeline_.bind(frame);
    VkDescriptorBufferInfo range{objects_.handle(frame.slot()), VkDeviceSize{frame.first} * stride,
                                 sizeof(Object)};
    for (std::uint32_t index = 0; index < frame.count(); ++index, range.offset += stride) {
      const Mesh& mesh = frame.mesh(index);
      push_set_(frame.cmd, update, layout, 1, &range);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
    return {frame.count(), bytes};
  }

  explicit PushDescriptor(const Rig& rig)
      : push_set_(load<PFN_vkCmdPushDescriptorSetWithTemplateKHR>(
            rig.device().handle(), "vkCmdPushDescriptorSetWithTemplateKHR")),
        stride_(uniform_stride(rig.device())),
        objects_(rig.device(), size_of_objects(rig, stride_), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                 gpu::Memory::mapped_device),
        layout_(make_set_layout(rig.device().handle(),
                                {{0, descriptor_type, 1, VK_SHADER_STAGE_VERTEX_BIT}},
                                VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR)),
        pipeline_(rig, Path::uniform, layout_.get()) {
    const VkDescriptorUpdateTemplateEntry entry{.descriptorCount = 1,
                                                .descriptorType = descriptor_type,
                                                .stride = sizeof(VkDescriptorBufferInfo)};
    const VkDescriptorUpdateTemplateCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
        .descriptorUpdateEntryCount = 1,
        .pDescriptorUpdateEntries = &entry,
        .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
        .pipelineLayout = pipeline_.layout(),
        .set = 1};
    template_ = FERRY_GPU_CREATE(DescriptorUpdateTemplate, rig.device().handle(), info);
  }

  [[nodiscard]] Place place() const override { return objects_.place(); }

 private:
  PFN_vkCmdPushDescriptorSetWithTemplateKHR push_set_;
  std::uint32_t stride_;
  Buffers objects_;
  gpu::Owned<VkDescriptorSetLayout> layout_;
  Pipeline pipeline_;
  gpu::Owned<VkDescriptorUpdateTemplate> template_;
};

}  // namespace

std::unique_ptr<Row> make_push_descriptor(const Rig& rig) {
  return std::make_unique<PushDescriptor>(rig);
}

}  // namespace ferry::tool::bench::hand
