// The baselines of Kind::materials: a buffer and a bind group for each material. The queue orders
// an edit behind the frame before, so one copy of each block is enough.
#include "bench/timing.hpp"
#include "bench/webgpu/hand/setup.hpp"
#include "bench/webgpu/shaders.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

/// All that goes from nothing to materials that are ready to draw.
struct OwnMaterials {
  explicit OwnMaterials(const Rig& rig) {
    for (std::size_t size = 0; size < surface_sizes; ++size) {
      layouts.push_back({rig.device(),
                         {texture_binding(0), texture_binding(1),
                          buffer_binding(2, WGPUShaderStage_Fragment, uniform_type,
                                         layers_of_size(size) * sizeof(glm::vec4))}});
    }
    buffers.reserve(rig.workload().count());
    groups.reserve(rig.workload().count());
    for (const Material& material : rig.workload().materials) {
      buffers.push_back(rig.device().upload(WGPUBufferUsage_Uniform, bytes_of(material.surface)));
      groups.push_back(layouts[material.surface.index()].group(
          {{.binding = 0, .textureView = rig.texture(material.albedo)},
           {.binding = 1, .textureView = rig.texture(material.glow)},
           {.binding = 2, .buffer = buffers.back().get(), .size = WGPU_WHOLE_SIZE}}));
    }
  }

  /// One for each alternative of AnySurface.
  std::vector<GroupLayout> layouts;
  std::vector<Owned<WGPUBuffer>> buffers;
  std::vector<Owned<WGPUBindGroup>> groups;
};

template <Objects Where>
class GroupPerMaterial final : public BufferRow {
 public:
  explicit GroupPerMaterial(const Rig& rig)
      : BufferRow(rig,
                  offsets ? ObjectBindings{Where, recipe_stride, true} : ObjectBindings{Where}),
        own_(rig),
        group_(object_group(0, offsets ? sizeof(Object) : WGPU_WHOLE_SIZE)) {
    for (std::uint32_t size = 0; size < surface_sizes; ++size) {
      add_pipeline(wgsl_of(Kind::materials, size) + surface_declarations(Where, size),
                   own_->layouts[size].handle());
    }
  }

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    for (const Edit& edit : frame.edits)
      write(own_->buffers[edit.material].get(), bytes_of(edit.surface));
    begin(pass, frame);
    WGPUBindGroup group = group_.get();
    const Owned<WGPUBindGroup>* materials = own_->groups.data();
    if constexpr (!offsets) wgpuRenderPassEncoderSetBindGroup(pass, 1, group, 0, nullptr);
    for (std::size_t size = 0; size < surface_sizes; ++size) {
      if (size != 0) set_pipeline(pass, size);
      const std::uint32_t end = first_of_size(size + 1, frame.count());
      for (std::uint32_t index = first_of_size(size, frame.count()); index < end; ++index) {
        if constexpr (offsets) {
          const std::uint32_t offset = index * recipe_stride;
          wgpuRenderPassEncoderSetBindGroup(pass, 1, group, 1, &offset);
        }
        wgpuRenderPassEncoderSetBindGroup(pass, 2, materials[index].get(), 0, nullptr);
        draw_mesh(pass, frame.mesh(index), 1, offsets ? 0 : index);
      }
    }
    return frame.count();
  }

  [[nodiscard]] std::optional<Creation> creation() const override {
    return Creation{own_.ms(), own_->buffers.size()};
  }

 private:
  static constexpr bool offsets = Where == Objects::uniform;

  Timed<OwnMaterials> own_;
  Owned<WGPUBindGroup> group_;
};

}  // namespace

std::unique_ptr<Row> make_materials(const Rig& rig) {
  return std::make_unique<GroupPerMaterial<Objects::uniform>>(rig);
}

std::unique_ptr<Row> make_batch_materials(const Rig& rig) {
  return std::make_unique<GroupPerMaterial<Objects::storage>>(rig);
}

}  // namespace ferry::tool::bench::on_webgpu::hand
