// Inline uniform blocks at their fastest: no set is allocated during a frame, and each is written
// through a template, straight from the source array.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

constexpr VkDescriptorType inline_type = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
/// What stands for one descriptor of this type, in layouts, pools and templates alike.
constexpr std::uint32_t inline_bytes = sizeof(Object);

class Inline final : public Row {
 public:
  Work record(Frame frame) override {
    const Functions vk = pipeline_.vk;
    VkDevice device = device_;
    VkDescriptorUpdateTemplate update = template_.get();
    VkPipelineLayout layout = pipeline_.bind(frame);
    const VkDescriptorSet* sets =
        sets_.data() + frame.slot() * (sets_.size() / frames_in_flight) + frame.first;
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Mesh& mesh = frame.mesh(index);
      update_set_(device, sets[index], update, &frame.objects[index]);
      vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1, &sets[index], 0,
                   nullptr);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
    return {frame.count()};
  }

  explicit Inline(const Rig& rig)
      : device_(rig.device().handle()),
        update_set_(load<PFN_vkUpdateDescriptorSetWithTemplate>(
            device_, "vkUpdateDescriptorSetWithTemplate")),
        layout_(
            make_set_layout(device_, {{0, inline_type, inline_bytes, VK_SHADER_STAGE_VERTEX_BIT}})),
        pipeline_(rig, Path::uniform, layout_.get()) {
    allocate(rig.workload().count() * frames_in_flight);
    const VkDescriptorUpdateTemplateEntry entry{.descriptorCount = inline_bytes,
                                                .descriptorType = inline_type};
    const VkDescriptorUpdateTemplateCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
        .descriptorUpdateEntryCount = 1,
        .pDescriptorUpdateEntries = &entry,
        .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
        .descriptorSetLayout = layout_.get()};
    template_ = FERRY_GPU_CREATE(DescriptorUpdateTemplate, device_, info);
  }

  [[nodiscard]] Place place() const override { return Place::descriptor_sets; }

 private:
  void allocate(std::uint32_t sets) {
    const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
        .maxInlineUniformBlockBindings = sets};
    pool_ = make_pool(device_, sets, {{inline_type, sets * inline_bytes}}, &blocks);
    sets_ = allocate_sets(device_, pool_.get(), layout_.get(), sets);
  }

  VkDevice device_;
  PFN_vkUpdateDescriptorSetWithTemplate update_set_;
  gpu::Owned<VkDescriptorSetLayout> layout_;
  Pipeline pipeline_;
  gpu::Owned<VkDescriptorUpdateTemplate> template_;
  gpu::Owned<VkDescriptorPool> pool_;
  /// One for each object, for one frame slot after the other.
  std::vector<VkDescriptorSet> sets_;
};

}  // namespace

std::unique_ptr<Row> make_inline(const Rig& rig) { return std::make_unique<Inline>(rig); }

}  // namespace ferry::tool::bench::hand
