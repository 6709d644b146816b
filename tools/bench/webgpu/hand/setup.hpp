// The bind groups, buffers and pipelines that the baselines have in common.
#pragma once

#include <optional>
#include <vector>

#include "bench/webgpu/hand/wgsl.hpp"

namespace ferry::tool::bench::on_webgpu::hand {

using wgpu::Owned;

inline constexpr WGPUBufferBindingType uniform_type = WGPUBufferBindingType_Uniform;
inline constexpr WGPUBufferBindingType storage_type = WGPUBufferBindingType_ReadOnlyStorage;

/// `least` is the binding's minBindingSize, which spares WebGPU a check at each draw.
WGPUBindGroupLayoutEntry buffer_binding(std::uint32_t binding, WGPUShaderStage stages,
                                        WGPUBufferBindingType type, std::uint64_t least,
                                        bool dynamic = false);
WGPUBindGroupLayoutEntry texture_binding(std::uint32_t binding);

/// A bind group layout, and the groups that are made from it.
class GroupLayout {
 public:
  GroupLayout(const wgpu::Device& device, const std::vector<WGPUBindGroupLayoutEntry>& entries);

  [[nodiscard]] WGPUBindGroupLayout handle() const { return layout_.get(); }
  [[nodiscard]] Owned<WGPUBindGroup> group(const std::vector<WGPUBindGroupEntry>& entries) const;

 private:
  const wgpu::Device& device_;
  Owned<WGPUBindGroupLayout> layout_;
};

/// The shader's entry point is `compute`.
Owned<WGPUComputePipeline> make_compute_pipeline(const wgpu::Device& device,
                                                 std::initializer_list<WGPUBindGroupLayout> groups,
                                                 std::string_view wgsl);

/// Group 0 of each pass: the per-frame block, and where they apply the sampler and the material
/// table.
class FrameGroup {
 public:
  FrameGroup(const Rig& rig, MaterialBlocks blocks);

  [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_->handle(); }
  void write_and_set(WGPURenderPassEncoder pass, const FrameData& frame) const;

 private:
  WGPUQueue queue_;
  bool lit_ = false;
  std::vector<Owned<WGPUBuffer>> blocks_;
  Owned<WGPUBuffer> table_;
  Owned<WGPUBuffer> material_of_;
  std::optional<GroupLayout> layout_;
  std::vector<Owned<WGPUBindGroup>> groups_;
};

/// Group 2 of each shared material: its textures, and its block unless that is in the table.
class MaterialGroups {
 public:
  MaterialGroups(const Rig& rig, MaterialBlocks blocks);

  [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_->handle(); }
  /// One for each material.
  [[nodiscard]] const WGPUBindGroup* groups() const { return groups_.data(); }
  /// The distance between the dynamic offsets of two materials, or 0 if there are none.
  [[nodiscard]] std::uint32_t offset_step() const { return offset_step_; }
  /// The groups that differ, and each material's index into them.
  [[nodiscard]] std::span<const Owned<WGPUBindGroup>> distinct() const { return distinct_; }
  [[nodiscard]] const std::uint32_t* numbers() const { return numbers_.data(); }

 private:
  std::uint32_t offset_step_ = 0;
  Owned<WGPUBuffer> blocks_;
  std::optional<GroupLayout> layout_;
  std::vector<Owned<WGPUBindGroup>> distinct_;
  std::vector<std::uint32_t> numbers_;
  std::vector<WGPUBindGroup> groups_;
};

/// A storage array that a row has beside its objects.
struct ArrayShape {
  std::uint64_t size;
  std::uint64_t element_size;
};

/// How a row binds its objects. The arrays follow them in group 1.
struct ObjectBindings {
  Objects objects;
  std::uint32_t stride = sizeof(Object);
  /// Whether each binding has a dynamic offset.
  bool dynamic = false;
  std::vector<ArrayShape> arrays = {};
  Writer writer = bench::hand::copied;

  [[nodiscard]] std::vector<WGPUBindGroupLayoutEntry> entries(const Workload& workload) const;
};

/// A row whose objects lie in the first buffer of group 1.
class BufferRow : public Row {
 public:
  [[nodiscard]] Form form() const override { return writer_.form; }

 protected:
  /// It makes the pipelines too, but those of Kind::materials are left to add_pipeline().
  BufferRow(const Rig& rig, const ObjectBindings& bindings,
            MaterialBlocks blocks = MaterialBlocks::own_groups);

  /// `materials` is the layout of group 2, or null if there is none.
  void add_pipeline(std::string_view wgsl, WGPUBindGroupLayout materials);

  /// It has that range of the objects, and the first `array_size` bytes of each array.
  [[nodiscard]] Owned<WGPUBindGroup> object_group(std::uint64_t offset, std::uint64_t size,
                                                  std::uint64_t array_size = WGPU_WHOLE_SIZE) const;
  /// Null if the pass has no materials.
  [[nodiscard]] const WGPUBindGroup* material_groups(const FrameData& frame) const {
    return materials_ && !frame.depth_only() ? materials_->groups() : nullptr;
  }
  [[nodiscard]] WGPUBuffer objects() const { return objects_.get(); }

  void write(WGPUBuffer buffer, std::span<const std::byte> bytes, std::uint64_t offset = 0) const {
    wgpuQueueWriteBuffer(rig_.device().queue(), buffer, offset, bytes.data(), bytes.size());
  }
  void write_array(std::size_t index, std::span<const std::byte> bytes) const {
    write(arrays_[index].get(), bytes);
  }

  /// Writes the pass's block, and sets the first pipeline and group 0.
  void set_pass(WGPURenderPassEncoder pass, const FrameData& frame) const;
  /// The same, and in the first pass it writes all objects.
  void begin(WGPURenderPassEncoder pass, const FrameData& frame);

  void set_pipeline(WGPURenderPassEncoder pass, std::size_t pipeline) const {
    wgpuRenderPassEncoderSetPipeline(pass, pipelines_[pipeline].get());
  }
  void set_vertex_buffer(WGPURenderPassEncoder pass, std::uint32_t buffer) const {
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, rig_.vertex_buffer(buffer), 0, WGPU_WHOLE_SIZE);
  }

  /// walk(), which also sets each object's material if the pass has any.
  template <class Draw>
  void for_each_object(WGPURenderPassEncoder pass, const FrameData& frame, Draw draw) const {
    const auto use = [&](std::uint32_t pipeline) { set_pipeline(pass, pipeline); };
    const auto bind = [&](std::uint32_t buffer) { set_vertex_buffer(pass, buffer); };
    if (material_groups(frame) == nullptr) return walk<false>(frame, use, bind, draw);
    const auto walk_with = [&](auto set_material) {
      const auto with_material = [&](std::uint32_t index) {
        set_material(frame.material_of[index]);
        return draw(index);
      };
      if (rig_.workload().switches()) return walk<true>(frame, use, bind, with_material);
      walk<false>(frame, use, bind, with_material);
    };
    const WGPUBindGroup* groups = material_groups(frame);
    if (const std::uint32_t step = materials_->offset_step(); step != 0) {
      std::uint32_t offset = UINT32_MAX;
      return walk_with([&](std::uint32_t material) {
        if (material * step == offset) return;
        offset = material * step;
        wgpuRenderPassEncoderSetBindGroup(pass, 2, groups[material], 1, &offset);
      });
    }
    WGPUBindGroup bound = nullptr;
    walk_with([&](std::uint32_t material) {
      if (groups[material] == bound) return;
      bound = groups[material];
      wgpuRenderPassEncoderSetBindGroup(pass, 2, bound, 0, nullptr);
    });
  }

  std::uint32_t stride_;
  std::optional<MaterialGroups> materials_;

 private:
  void write_objects(const FrameData& frame);

  const Rig& rig_;
  Writer writer_;
  Owned<WGPUBuffer> objects_;
  std::vector<Owned<WGPUBuffer>> arrays_;
  GroupLayout layout_;
  /// Empty if the objects are in the buffer's layout already.
  std::vector<std::byte> copy_;
  FrameGroup frame_group_;
  std::vector<Owned<WGPURenderPipeline>> pipelines_;
};

/// A row whose objects last in a storage array, which starts with those at rest. Its prepare()
/// brings objects() up to date, and then one instanced draw shows them all.
class LastingRow : public BufferRow {
 public:
  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) final;

 protected:
  explicit LastingRow(const Rig& rig);

 private:
  Owned<WGPUBindGroup> group_;
};

}  // namespace ferry::tool::bench::on_webgpu::hand
