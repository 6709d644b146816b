#include "bench/webgpu/hand.hpp"

#include <fmt/core.h>

#include <cstring>
#include <map>

#include "bench/webgpu/shaders.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

using wgpu::Owned;

constexpr WGPUBufferBindingType uniform_type = WGPUBufferBindingType_Uniform;
constexpr WGPUBufferBindingType storage_type = WGPUBufferBindingType_ReadOnlyStorage;

constexpr std::string_view structs_wgsl = R"(
struct Object { model: mat4x4f, color: vec4f }
struct Camera { view_projection: mat4x4f }
struct Lighting { view_projection: mat4x4f, positions: array<vec4f, 4>, colors: array<vec4f, 4> }
struct Surface { layers: array<vec4f, 4> }
struct Paint {
  base: vec4f, emissive: vec4f, specular: vec4f, sheen: vec4f, uv_transform: vec4f,
  roughness: f32, metallic: f32, occlusion: f32, texture_share: f32,
}
)";
constexpr std::string_view uniform_wgsl = R"(
@group(1) @binding(0) var<uniform> the_object: Object;
fn object(draw: u32) -> Object { return the_object; }
)";
constexpr std::string_view storage_wgsl = R"(
@group(1) @binding(0) var<storage, read> objects: array<Object>;
fn object(draw: u32) -> Object { return objects[draw]; }
)";
/// In these three, {0} is the accessor's name and {1} is the block's type.
constexpr std::string_view frame_wgsl = R"(
@group(0) @binding(0) var<uniform> the_frame: {1};
fn {0}() -> {1} {{ return the_frame; }}
)";
constexpr std::string_view own_material_wgsl = R"(
@group(2) @binding(2) var<uniform> the_material: {1};
fn {0}(draw: u32) -> {1} {{ return the_material; }}
)";
constexpr std::string_view table_wgsl = R"(
struct Material {{ block: {1}, textures: vec4u }}
@group(0) @binding(2) var<storage, read> materials: array<Material>;
@group(0) @binding(3) var<storage, read> material_of: array<u32>;
fn {0}(draw: u32) -> {1} {{ return materials[material_of[draw]].block; }}
)";
constexpr std::string_view textures_wgsl = R"(
@group(0) @binding(1) var nearest: sampler;
@group(2) @binding(0) var albedo: texture_2d<f32>;
@group(2) @binding(1) var glow: texture_2d<f32>;
)";

/// What follows a scene's WGSL in a baseline.
std::string declarations(const Workload& workload, WGPUBufferBindingType objects,
                         MaterialBlocks blocks) {
  const bool lit = workload.kind == Kind::lit;
  std::string wgsl(structs_wgsl);
  wgsl += objects == uniform_type ? uniform_wgsl : storage_wgsl;
  wgsl += fmt::format(frame_wgsl, lit ? "lighting" : "camera", lit ? "Lighting" : "Camera");
  if (workload.textures == 0) return wgsl;
  wgsl += textures_wgsl;
  return wgsl +
         fmt::format(fmt::runtime(blocks == MaterialBlocks::table ? table_wgsl : own_material_wgsl),
                     lit ? "paint" : "surface", lit ? "Paint" : "Surface");
}

/// A bind group layout, and the groups that are made from it.
class GroupLayout {
 public:
  GroupLayout(const wgpu::Device& device, const std::vector<WGPUBindGroupLayoutEntry>& entries)
      : device_(device) {
    const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(),
                                                   .entries = entries.data()};
    layout_ = wgpu::own(wgpuDeviceCreateBindGroupLayout(device.handle(), &descriptor));
  }

  [[nodiscard]] WGPUBindGroupLayout handle() const { return layout_.get(); }
  [[nodiscard]] Owned<WGPUBindGroup> group(const std::vector<WGPUBindGroupEntry>& entries) const {
    const WGPUBindGroupDescriptor descriptor{
        .layout = handle(), .entryCount = entries.size(), .entries = entries.data()};
    return wgpu::own(wgpuDeviceCreateBindGroup(device_.handle(), &descriptor));
  }

 private:
  const wgpu::Device& device_;
  Owned<WGPUBindGroupLayout> layout_;
};

WGPUBindGroupLayoutEntry fragment_buffer(std::uint32_t binding, WGPUBufferBindingType type,
                                         std::size_t least) {
  return {.binding = binding,
          .visibility = WGPUShaderStage_Fragment,
          .buffer = {.type = type, .minBindingSize = least}};
}

/// The stages that read the per-frame block and the objects.
WGPUShaderStage readers(const Workload& workload) {
  return WGPUShaderStage_Vertex | (workload.kind == Kind::lit ? WGPUShaderStage_Fragment : 0);
}

/// Group 0: the per-frame block, and where they apply the sampler and the material table.
class FrameGroup {
 public:
  FrameGroup(const Rig& rig, MaterialBlocks blocks) : queue_(rig.device().queue()) {
    const Workload& workload = rig.workload();
    lit_ = workload.kind == Kind::lit;
    const std::size_t size = lit_ ? sizeof(Lighting) : sizeof(Camera);
    block_ = rig.device().buffer(WGPUBufferUsage_Uniform, size);
    std::vector<WGPUBindGroupLayoutEntry> bindings{
        {.visibility = readers(workload),
         .buffer = {.type = uniform_type, .minBindingSize = size}}};
    std::vector<WGPUBindGroupEntry> entries{{.buffer = block_.get(), .size = size}};
    if (workload.textures != 0) {
      bindings.push_back({.binding = 1,
                          .visibility = WGPUShaderStage_Fragment,
                          .sampler = {.type = WGPUSamplerBindingType_Filtering}});
      entries.push_back({.binding = 1, .sampler = rig.sampler()});
    }
    if (blocks == MaterialBlocks::table) {
      const std::span<const std::byte> table = workload.library.table();
      table_ = rig.device().upload(WGPUBufferUsage_Storage, table);
      material_of_ =
          rig.device().buffer(WGPUBufferUsage_Storage, workload.count() * sizeof(std::uint32_t));
      bindings.push_back(fragment_buffer(2, storage_type, table.size() / workload.library.size()));
      bindings.push_back(fragment_buffer(3, storage_type, sizeof(std::uint32_t)));
      entries.push_back({.binding = 2, .buffer = table_.get(), .size = WGPU_WHOLE_SIZE});
      entries.push_back({.binding = 3, .buffer = material_of_.get(), .size = WGPU_WHOLE_SIZE});
    }
    group_ = layout_.emplace(rig.device(), bindings).group(entries);
  }

  [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_->handle(); }

  void write_and_set(WGPURenderPassEncoder pass, const FrameData& frame) const {
    const auto block = lit_ ? std::as_bytes(std::span(frame.lighting, 1))
                            : std::as_bytes(std::span(&frame.camera, 1));
    wgpuQueueWriteBuffer(queue_, block_.get(), 0, block.data(), block.size());
    if (material_of_.get() != nullptr) {
      wgpuQueueWriteBuffer(queue_, material_of_.get(), 0, frame.material_of.data(),
                           frame.material_of.size_bytes());
    }
    wgpuRenderPassEncoderSetBindGroup(pass, 0, group_.get(), 0, nullptr);
  }

 private:
  WGPUQueue queue_;
  bool lit_ = false;
  Owned<WGPUBuffer> block_;
  Owned<WGPUBuffer> table_;
  Owned<WGPUBuffer> material_of_;
  std::optional<GroupLayout> layout_;
  Owned<WGPUBindGroup> group_;
};

/// Group 2 of each shared material: its textures, and its block unless that is in the table.
class MaterialGroups {
 public:
  MaterialGroups(const Rig& rig, MaterialBlocks blocks) {
    const MaterialLibrary& library = rig.workload().library;
    const bool own = blocks == MaterialBlocks::own_groups;
    const std::size_t size = library.block(0).size();
    const std::size_t stride = uniform_stride(rig.device(), size);
    std::vector<WGPUBindGroupLayoutEntry> bindings;
    for (std::uint32_t binding = 0; binding < library.textures(0).size(); ++binding) {
      bindings.push_back({.binding = binding,
                          .visibility = WGPUShaderStage_Fragment,
                          .texture = {.sampleType = WGPUTextureSampleType_Float,
                                      .viewDimension = WGPUTextureViewDimension_2D}});
    }
    if (own) {
      bindings.push_back(fragment_buffer(2, uniform_type, size));
      std::vector<std::byte> bytes(library.size() * stride);
      for (std::size_t index = 0; index < library.size(); ++index) {
        std::memcpy(&bytes[index * stride], library.block(index).data(), size);
      }
      blocks_ = rig.device().upload(WGPUBufferUsage_Uniform, bytes);
    }
    layout_.emplace(rig.device(), bindings);

    for (std::uint32_t index = 0; index < library.size(); ++index) {
      std::vector<std::uint32_t> key;
      std::vector<WGPUBindGroupEntry> entries;
      for (const std::uint32_t texture : library.textures(index)) {
        entries.push_back({.binding = static_cast<std::uint32_t>(key.size()),
                           .textureView = rig.texture(texture)});
        key.push_back(texture);
      }
      if (own) {
        entries.push_back(
            {.binding = 2, .buffer = blocks_.get(), .offset = index * stride, .size = size});
        key.push_back(index);
      }
      Owned<WGPUBindGroup>& group = distinct_[key];
      if (group.get() == nullptr) group = layout_->group(entries);
      groups_.push_back(group.get());
    }
  }

  [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_->handle(); }
  /// One for each material.
  [[nodiscard]] const WGPUBindGroup* groups() const { return groups_.data(); }

 private:
  Owned<WGPUBuffer> blocks_;
  std::optional<GroupLayout> layout_;
  std::map<std::vector<std::uint32_t>, Owned<WGPUBindGroup>> distinct_;
  std::vector<WGPUBindGroup> groups_;
};

/// A row whose objects lie `stride` apart in the buffer of group 1.
class BufferRow : public Row {
 protected:
  BufferRow(const Rig& rig, std::uint32_t stride, WGPUBufferBindingType type, bool dynamic,
            MaterialBlocks blocks = MaterialBlocks::own_groups)
      : stride_(stride),
        rig_(rig),
        objects_(rig.device().buffer(
            type == uniform_type ? WGPUBufferUsage_Uniform : WGPUBufferUsage_Storage,
            std::uint64_t{rig.workload().count()} * stride)),
        layout_(rig.device(), {{.visibility = readers(rig.workload()),
                                .buffer = {.type = type,
                                           .hasDynamicOffset = dynamic,
                                           .minBindingSize = sizeof(Object)}}}),
        copy_(stride == sizeof(Object) ? 0 : std::size_t{rig.workload().count()} * stride),
        frame_group_(rig, blocks) {
    const Workload& workload = rig.workload();
    std::vector layouts{frame_group_.layout(), layout_.handle()};
    if (workload.textures != 0) layouts.push_back(materials_.emplace(rig, blocks).layout());
    const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = layouts.size(),
                                                  .bindGroupLayouts = layouts.data()};
    const auto layout =
        wgpu::own(wgpuDeviceCreatePipelineLayout(rig.device().handle(), &descriptor));
    for (std::uint32_t pipeline = 0; pipeline < workload.pipelines; ++pipeline) {
      pipelines_.push_back(rig.make_pipeline(
          layout.get(), wgsl_of(workload.kind, pipeline) + declarations(workload, type, blocks)));
    }
  }

  [[nodiscard]] Owned<WGPUBindGroup> object_group(std::uint64_t offset, std::uint64_t size) const {
    return layout_.group({{.buffer = objects_.get(), .offset = offset, .size = size}});
  }
  /// Null if the scene has no materials.
  [[nodiscard]] const WGPUBindGroup* material_groups() const {
    return materials_ ? materials_->groups() : nullptr;
  }

  /// Writes the frame's data, and sets the first pipeline and group 0.
  void begin(WGPURenderPassEncoder pass, const FrameData& frame) {
    std::span<const std::byte> bytes = std::as_bytes(frame.objects);
    if (!copy_.empty()) {
      std::byte* slot = copy_.data();
      const std::uint32_t stride = stride_;
      for (const Object& object : frame.objects) {
        std::memcpy(slot, &object, sizeof object);
        slot += stride;
      }
      bytes = copy_;
    }
    wgpuQueueWriteBuffer(rig_.device().queue(), objects_.get(), 0, bytes.data(), bytes.size());
    wgpuRenderPassEncoderSetPipeline(pass, pipelines_.front().get());
    frame_group_.write_and_set(pass, frame);
  }

  /// walk(), which also sets each object's material if the scene has any.
  template <class Draw>
  void for_each_object(WGPURenderPassEncoder pass, const FrameData& frame, Draw draw) const {
    const auto use = [&](std::uint32_t pipeline) {
      wgpuRenderPassEncoderSetPipeline(pass, pipelines_[pipeline].get());
    };
    const auto bind = [&](std::uint32_t buffer) {
      wgpuRenderPassEncoderSetVertexBuffer(pass, 0, rig_.vertex_buffer(buffer), 0, WGPU_WHOLE_SIZE);
    };
    if (!materials_) return walk<false>(frame, use, bind, draw);
    WGPUBindGroup bound = nullptr;
    const auto with_material = [&, groups = material_groups()](std::uint32_t index) {
      if (WGPUBindGroup group = groups[frame.material_of[index]]; group != bound) {
        wgpuRenderPassEncoderSetBindGroup(pass, 2, group, 0, nullptr);
        bound = group;
      }
      return draw(index);
    };
    if (rig_.workload().switches()) return walk<true>(frame, use, bind, with_material);
    walk<false>(frame, use, bind, with_material);
  }

  std::uint32_t stride_;

 private:
  const Rig& rig_;
  Owned<WGPUBuffer> objects_;
  GroupLayout layout_;
  /// Empty if the objects need no padding.
  std::vector<std::byte> copy_;
  FrameGroup frame_group_;
  std::optional<MaterialGroups> materials_;
  std::vector<Owned<WGPURenderPipeline>> pipelines_;
};

class Dynamic final : public BufferRow {
 public:
  Dynamic(const Rig& rig, std::uint32_t stride)
      : BufferRow(rig, stride, uniform_type, true), group_(object_group(0, sizeof(Object))) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    for_each_object(pass, frame, [&, stride = stride_, group = group_.get()](std::uint32_t index) {
      const std::uint32_t offset = index * stride;
      wgpuRenderPassEncoderSetBindGroup(pass, 1, group, 1, &offset);
      draw_mesh(pass, frame.mesh(index));
    });
    return frame.count();
  }

 private:
  Owned<WGPUBindGroup> group_;
};

class Uniform final : public BufferRow {
 public:
  explicit Uniform(const Rig& rig)
      : BufferRow(rig, uniform_stride(rig.device()), uniform_type, false) {
    for (std::uint64_t index = 0; index < rig.workload().count(); ++index) {
      groups_.push_back(object_group(index * stride_, sizeof(Object)));
    }
  }

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    for_each_object(pass, frame, [&, groups = groups_.data()](std::uint32_t index) {
      wgpuRenderPassEncoderSetBindGroup(pass, 1, groups[index].get(), 0, nullptr);
      draw_mesh(pass, frame.mesh(index));
    });
    return frame.count();
  }

 private:
  std::vector<Owned<WGPUBindGroup>> groups_;
};

class Instanced final : public BufferRow {
 public:
  Instanced(const Rig& rig, MaterialBlocks blocks)
      : BufferRow(rig, sizeof(Object), storage_type, false, blocks),
        group_(object_group(0, rig.workload().count() * sizeof(Object))) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    wgpuRenderPassEncoderSetBindGroup(pass, 1, group_.get(), 0, nullptr);
    const WGPUBindGroup* groups = material_groups();
    if (frame.meshes.size() == 1 && groups == nullptr) {
      draw_mesh(pass, frame.mesh(0), frame.count());
      return 1;
    }
    const auto alike = [&](std::uint32_t first, std::uint32_t other) {
      return frame.mesh_of[other] == frame.mesh_of[first] &&
             (groups == nullptr ||
              groups[frame.material_of[other]] == groups[frame.material_of[first]]) &&
             (frame.pipeline_of.empty() || frame.pipeline_of[other] == frame.pipeline_of[first]);
    };
    std::uint64_t calls = 0;
    for_each_object(pass, frame, [&](std::uint32_t first) {
      std::uint32_t end = first + 1;
      while (end < frame.count() && alike(first, end)) ++end;
      draw_mesh(pass, frame.mesh(first), end - first, first);
      ++calls;
      return end;
    });
    return calls;
  }

 private:
  Owned<WGPUBindGroup> group_;
};

}  // namespace

std::uint32_t uniform_stride(const wgpu::Device& device, std::size_t bytes) {
  const std::size_t alignment = device.limits().minUniformBufferOffsetAlignment;
  return static_cast<std::uint32_t>((bytes + alignment - 1) / alignment * alignment);
}

std::unique_ptr<Row> make_dynamic(const Rig& rig, std::uint32_t stride) {
  return std::make_unique<Dynamic>(rig, stride);
}

std::unique_ptr<Row> make_uniform(const Rig& rig) { return std::make_unique<Uniform>(rig); }

std::unique_ptr<Row> make_batch(const Rig& rig, MaterialBlocks blocks) {
  return std::make_unique<Instanced>(rig, blocks);
}

}  // namespace ferry::tool::bench::on_webgpu::hand
