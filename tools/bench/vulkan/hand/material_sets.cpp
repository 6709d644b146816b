// The lit workloads with a draw for each object, and a set for each material that is bound when it
// changes.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"
#include "bench_shaders.hpp"

namespace ferry::tool::bench::hand {
namespace {

/// Written once. Without a `memory` the blocks are inline, and with one they share a buffer.
class PaintSets {
 public:
  PaintSets(const Rig& rig, std::optional<gpu::Memory> memory) {
    VkDevice device = rig.device().handle();
    const std::vector<LitMaterial>& materials = rig.workload().lit_materials;
    const auto count = static_cast<std::uint32_t>(materials.size());
    const VkDescriptorType block =
        memory ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    const std::uint32_t per_block = memory ? 1 : sizeof(Paint);
    constexpr VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    constexpr VkShaderStageFlags fragment = VK_SHADER_STAGE_FRAGMENT_BIT;
    layout_ = make_set_layout(
        device,
        {{0, block, per_block, fragment}, {1, texture, 1, fragment}, {2, texture, 1, fragment}});
    const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
        .maxInlineUniformBlockBindings = count};
    pool_ = make_pool(device, count, {{block, count * per_block}, {texture, 2 * count}},
                      memory ? nullptr : &blocks);
    sets_ = allocate_sets(device, pool_.get(), layout(), count);

    const std::size_t stride = uniform_stride(rig.device(), sizeof(Paint));
    if (memory)
      buffer_ = {rig.device(), count * stride, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, *memory};
    for (std::size_t index = 0; index < count; ++index) {
      const LitMaterial& material = materials[index];
      describe_textures(rig, sets_[index], 1, std::array{material.albedo, material.glow});
      if (memory) {
        std::memcpy(&buffer_.bytes()[index * stride], &material.paint, sizeof(Paint));
        describe_buffer(rig, sets_[index], 0, block,
                        {buffer_.handle(), index * stride, sizeof(Paint)});
      } else {
        write_inline(device, sets_[index], material.paint);
      }
    }
  }

  [[nodiscard]] VkDescriptorSetLayout layout() const { return layout_.get(); }
  [[nodiscard]] const VkDescriptorSet* sets() const { return sets_.data(); }
  [[nodiscard]] Place place() const {
    return buffer_.size() == 0 ? Place::descriptor_sets : place_of({&buffer_, 1});
  }

 private:
  static void write_inline(VkDevice device, VkDescriptorSet set, const Paint& paint) {
    const VkWriteDescriptorSetInlineUniformBlock data{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
        .dataSize = sizeof paint,
        .pData = &paint};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .pNext = &data,
                                     .dstSet = set,
                                     .descriptorCount = sizeof paint,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }

  gpu::Buffer buffer_;
  gpu::Owned<VkDescriptorSetLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
};

class LitDynamic final : public Row {
 public:
  Work record(Frame frame) override {
    const std::uint32_t stride = stride_;
    const std::uint64_t bytes = copied.write(frame, objects_.mapped(frame.slot()), stride);
    const Functions vk = pipeline_.vk;
    VkPipelineLayout layout = pipeline_.bind(frame);
    const VkDescriptorSet* paints = paints_.sets();
    std::array<VkDescriptorSet, 2> sets{*object_sets_.of(frame.slot())};
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const std::uint32_t offset = (frame.first + index) * stride;
      const Mesh& mesh = frame.mesh(index);
      VkDescriptorSet paint = paints[frame.material_of[index]];
      const std::uint32_t count = paint == sets[1] ? 1 : 2;
      sets[1] = paint;
      vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, count, sets.data(), 1,
                   &offset);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
    return {frame.count(), bytes};
  }

  LitDynamic(const Rig& rig, gpu::Memory memory, std::optional<gpu::Memory> paint_memory)
      : paints_(rig, paint_memory),
        stride_(uniform_stride(rig.device())),
        objects_(rig.device(), size_of_objects(rig, stride_), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                 memory),
        object_sets_(rig, objects_, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, sizeof(Object)}),
        pipeline_(rig, bench_shaders::lit_vert, object_sets_.layout(),
                  Shading{bench_shaders::lit_frag, paints_.layout()}) {}

  [[nodiscard]] Place place() const override { return paints_.place(); }

 private:
  PaintSets paints_;
  std::uint32_t stride_;
  Buffers objects_;
  Sets object_sets_;
  Pipeline pipeline_;
};

class LitPush final : public Row {
 public:
  Work record(Frame frame) override {
    constexpr VkShaderStageFlags both = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    const Functions vk = pipeline_.vk;
    VkPipelineLayout layout = pipeline_.bind(frame);
    const VkDescriptorSet* paints = paints_.sets();
    const VkDescriptorSet* bound = nullptr;
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Mesh& mesh = frame.mesh(index);
      if (const VkDescriptorSet* paint = paints + frame.material_of[index]; paint != bound) {
        vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1, paint, 0, nullptr);
        bound = paint;
      }
      vk.push_constants(frame.cmd, layout, both, 0, sizeof(Object), &frame.objects[index]);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
    return {frame.count()};
  }

  LitPush(const Rig& rig, std::optional<gpu::Memory> paint_memory)
      : paints_(rig, paint_memory),
        pipeline_(rig, bench_shaders::lit_push_vert, VK_NULL_HANDLE,
                  Shading{bench_shaders::lit_push_frag, paints_.layout()}) {}

  [[nodiscard]] Place place() const override { return paints_.place(); }

 private:
  PaintSets paints_;
  Pipeline pipeline_;
};

}  // namespace

std::unique_ptr<Row> make_lit_dynamic(const Rig& rig, gpu::Memory memory,
                                      std::optional<gpu::Memory> paint_memory) {
  return std::make_unique<LitDynamic>(rig, memory, paint_memory);
}

std::unique_ptr<Row> make_lit_push(const Rig& rig, std::optional<gpu::Memory> paint_memory) {
  return std::make_unique<LitPush>(rig, paint_memory);
}

}  // namespace ferry::tool::bench::hand
