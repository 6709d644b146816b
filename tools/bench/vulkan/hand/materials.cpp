// The recipe for materials: a buffer, an allocation and a descriptor set for each. The buffer holds
// a copy of the block for each frame slot, and a dynamic offset picks one, so that an edit needs
// neither a wait nor a descriptor write.
#include <deque>

#include "bench/timing.hpp"
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

constexpr VkDescriptorType block_type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
constexpr VkDescriptorType texture_type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkShaderStageFlags stage = VK_SHADER_STAGE_FRAGMENT_BIT;
/// Between a block's copies: the largest block, and the largest alignment that Vulkan allows.
constexpr std::uint32_t copy_stride = 256;
static_assert(sizeof(Surface<16>) <= copy_stride);

/// All that goes from nothing to materials that are ready to draw.
class Materials {
 public:
  explicit Materials(const Rig& rig) {
    VkDevice device = rig.device().handle();
    const std::uint32_t count = rig.workload().count();
    layout_ = make_set_layout(
        device,
        {{0, block_type, 1, stage}, {1, texture_type, 1, stage}, {2, texture_type, 1, stage}});
    pool_ = make_pool(device, count, {{block_type, count}, {texture_type, 2 * count}});
    sets_ = allocate_sets(device, pool_.get(), layout(), count);
    buffers_.reserve(count);
    for (const Material& material : rig.workload().materials) add(rig, material);
  }

  void write(std::size_t material, std::size_t slot, const AnySurface& surface) const {
    const std::span<const std::byte> bytes = bytes_of(surface);
    std::memcpy(buffers_[material].bytes().data() + slot * copy_stride, bytes.data(), bytes.size());
  }

  [[nodiscard]] VkDescriptorSetLayout layout() const { return layout_.get(); }
  [[nodiscard]] const VkDescriptorSet* sets() const { return sets_.data(); }
  [[nodiscard]] std::span<const gpu::Buffer> buffers() const { return buffers_; }

 private:
  void add(const Rig& rig, const Material& material) {
    const std::size_t index = buffers_.size();
    const gpu::Buffer& buffer =
        buffers_.emplace_back(rig.device(), frames_in_flight * copy_stride,
                              VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, gpu::Memory::host);
    for (std::size_t slot = 0; slot < frames_in_flight; ++slot)
      write(index, slot, material.surface);

    constexpr auto read_only = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const VkDescriptorBufferInfo block{buffer.handle(), 0, bytes_of(material.surface).size()};
    const std::array<VkDescriptorImageInfo, 2> textures{
        {{rig.sampler(), rig.texture(material.albedo), read_only},
         {rig.sampler(), rig.texture(material.glow), read_only}}};
    const std::array<VkWriteDescriptorSet, 2> writes{
        {{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
          .dstSet = sets_[index],
          .descriptorCount = 1,
          .descriptorType = block_type,
          .pBufferInfo = &block},
         {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
          .dstSet = sets_[index],
          .dstBinding = 1,
          .descriptorCount = 2,  // It runs on into binding 2.
          .descriptorType = texture_type,
          .pImageInfo = textures.data()}}};
    vkUpdateDescriptorSets(rig.device().handle(), 2, writes.data(), 0, nullptr);
  }

  gpu::Owned<VkDescriptorSetLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
  std::vector<gpu::Buffer> buffers_;
};

class MaterialsRow final : public Row {
 public:
  Work record(Frame frame) override {
    apply_edits(frame);
    const std::uint32_t stride = stride_;
    const std::uint64_t bytes = copied.write(frame, objects_.mapped(frame.slot()), stride);
    const VkDescriptorSet* material_sets = materials_->sets();
    std::array<VkDescriptorSet, 2> sets{*object_sets_.of(frame.slot())};
    std::array<std::uint32_t, 2> offsets{0, static_cast<std::uint32_t>(frame.slot()) * copy_stride};
    for (std::size_t size = 0; size < surface_sizes; ++size) {
      const Functions vk = pipelines_[size].vk;
      VkPipelineLayout layout = pipelines_[size].bind(frame);
      const std::uint32_t end = first_of_size(size + 1, frame.count());
      for (std::uint32_t index = first_of_size(size, frame.count()); index < end; ++index) {
        const Mesh& mesh = frame.mesh(index);
        offsets[0] = index * stride;
        sets[1] = material_sets[index];
        vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 2, sets.data(), 2,
                     offsets.data());
        vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
      }
    }
    return {frame.count(), bytes};
  }

  explicit MaterialsRow(const Rig& rig)
      : materials_(rig),
        stride_(uniform_stride(rig.device())),
        objects_(rig.device(), size_of_objects(rig, stride_), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                 gpu::Memory::host),
        object_sets_(rig, objects_, {block_type, sizeof(Object)}) {
    for (std::size_t size = 0; size < surface_sizes; ++size) {
      pipelines_.emplace_back(rig, Path::uniform, object_sets_.layout(), materials_->layout(),
                              OwnShaders{.fragment = surface_shader(size)});
    }
  }

  [[nodiscard]] Place place() const override { return place_of(materials_->buffers()); }
  [[nodiscard]] std::optional<Creation> creation() const override {
    return Creation{materials_.ms(), materials_->buffers().size()};
  }

 private:
  /// An edit reaches each copy when that copy's frame slot comes round.
  void apply_edits(const Frame& frame) {
    for (std::vector<Edit>& due : due_)
      due.insert(due.end(), frame.edits.begin(), frame.edits.end());
    for (const Edit& edit : due_[frame.slot()]) {
      materials_->write(edit.material, frame.slot(), edit.surface);
    }
    due_[frame.slot()].clear();
  }

  Timed<Materials> materials_;
  std::array<std::vector<Edit>, frames_in_flight> due_;
  std::uint32_t stride_;
  Buffers objects_;
  Sets object_sets_;
  std::deque<Pipeline> pipelines_;
};

}  // namespace

std::unique_ptr<Row> make_materials(const Rig& rig) { return std::make_unique<MaterialsRow>(rig); }

}  // namespace ferry::tool::bench::hand
