#include "bench/webgpu/hand.hpp"

#include <cstring>

#include "wgpu/pipeline.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

using wgpu::Owned;

constexpr std::string_view structs_wgsl = R"(
struct Camera { view_projection: mat4x4f }
struct Object { model: mat4x4f, color: vec4f }
@group(0) @binding(0) var<uniform> the_camera: Camera;
fn camera() -> Camera { return the_camera; }
)";
constexpr std::string_view uniform_wgsl = R"(
@group(1) @binding(0) var<uniform> the_object: Object;
fn object(draw: u32) -> Object { return the_object; }
)";
constexpr std::string_view storage_wgsl = R"(
@group(1) @binding(0) var<storage, read> objects: array<Object>;
fn object(draw: u32) -> Object { return objects[draw]; }
)";

/// A buffer, and the layout of the bind groups that hold a part of it.
class Bindable {
 public:
  Bindable(const wgpu::Device& device, std::uint64_t size, const WGPUBufferBindingLayout& binding)
      : device_(device),
        buffer_(device.buffer(binding.type == WGPUBufferBindingType_Uniform
                                  ? WGPUBufferUsage_Uniform
                                  : WGPUBufferUsage_Storage,
                              size)) {
    const WGPUBindGroupLayoutEntry entry{.visibility = WGPUShaderStage_Vertex, .buffer = binding};
    const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = 1, .entries = &entry};
    layout_ = wgpu::own(wgpuDeviceCreateBindGroupLayout(device.handle(), &descriptor));
  }

  [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_.get(); }
  [[nodiscard]] Owned<WGPUBindGroup> group(std::uint64_t offset, std::uint64_t size) const {
    return wgpu::make_group(device_, layout(),
                            {{.buffer = buffer_.get(), .offset = offset, .size = size}});
  }
  void write(const void* data, std::size_t size) const {
    wgpuQueueWriteBuffer(device_.queue(), buffer_.get(), 0, data, size);
  }

 private:
  const wgpu::Device& device_;
  Owned<WGPUBuffer> buffer_;
  Owned<WGPUBindGroupLayout> layout_;
};

/// A row with the camera in group 0, whose objects lie `stride` apart in the buffer of group 1.
class BufferRow : public Row {
 protected:
  BufferRow(const Rig& rig, std::uint32_t stride, WGPUBufferBindingType type, bool dynamic)
      : stride_(stride),
        objects_(rig.device(), std::uint64_t{rig.workload().count()} * stride,
                 {.type = type, .hasDynamicOffset = dynamic, .minBindingSize = sizeof(Object)}),
        copy_(stride == sizeof(Object) ? 0 : std::size_t{rig.workload().count()} * stride),
        camera_(rig.device(), sizeof(Camera),
                {.type = WGPUBufferBindingType_Uniform, .minBindingSize = sizeof(Camera)}),
        camera_group_(camera_.group(0, sizeof(Camera))),
        pipeline_(rig.make_pipeline(
            wgpu::make_layout(rig.device(), {camera_.layout(), objects_.layout()}).get(),
            std::string(place_wgsl)
                .append(structs_wgsl)
                .append(type == WGPUBufferBindingType_Uniform ? uniform_wgsl : storage_wgsl))) {}

  /// Writes the camera and the objects, and sets the pipeline and the camera.
  void begin(WGPURenderPassEncoder pass, const FrameData& frame) {
    if (copy_.empty()) {
      objects_.write(frame.objects.data(), frame.objects.size_bytes());
    } else {
      std::byte* slot = copy_.data();
      const std::uint32_t stride = stride_;
      for (const Object& object : frame.objects) {
        std::memcpy(slot, &object, sizeof object);
        slot += stride;
      }
      objects_.write(copy_.data(), copy_.size());
    }
    camera_.write(&frame.camera, sizeof frame.camera);
    wgpuRenderPassEncoderSetPipeline(pass, pipeline_.get());
    wgpuRenderPassEncoderSetBindGroup(pass, 0, camera_group_.get(), 0, nullptr);
  }

  std::uint32_t stride_;
  Bindable objects_;

 private:
  /// Empty if the objects need no padding.
  std::vector<std::byte> copy_;
  Bindable camera_;
  Owned<WGPUBindGroup> camera_group_;
  Owned<WGPURenderPipeline> pipeline_;
};

void draw(WGPURenderPassEncoder pass, const Mesh& mesh, std::uint32_t instances = 1,
          std::uint32_t first_instance = 0) {
  wgpuRenderPassEncoderDrawIndexed(pass, mesh.index_count, instances, mesh.first_index,
                                   mesh.vertex_offset, first_instance);
}

class Dynamic final : public BufferRow {
 public:
  Dynamic(const Rig& rig, std::uint32_t stride)
      : BufferRow(rig, stride, WGPUBufferBindingType_Uniform, true),
        group_(objects_.group(0, sizeof(Object))) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    const std::uint32_t stride = stride_;
    WGPUBindGroup group = group_.get();
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const std::uint32_t offset = index * stride;
      wgpuRenderPassEncoderSetBindGroup(pass, 1, group, 1, &offset);
      draw(pass, frame.mesh(index));
    }
    return frame.count();
  }

 private:
  Owned<WGPUBindGroup> group_;
};

class Uniform final : public BufferRow {
 public:
  explicit Uniform(const Rig& rig)
      : BufferRow(rig, uniform_stride(rig.device()), WGPUBufferBindingType_Uniform, false) {
    for (std::uint64_t index = 0; index < rig.workload().count(); ++index) {
      groups_.push_back(objects_.group(index * stride_, sizeof(Object)));
    }
  }

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    const Owned<WGPUBindGroup>* groups = groups_.data();
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      wgpuRenderPassEncoderSetBindGroup(pass, 1, groups[index].get(), 0, nullptr);
      draw(pass, frame.mesh(index));
    }
    return frame.count();
  }

 private:
  std::vector<Owned<WGPUBindGroup>> groups_;
};

class Instanced final : public BufferRow {
 public:
  explicit Instanced(const Rig& rig)
      : BufferRow(rig, sizeof(Object), WGPUBufferBindingType_ReadOnlyStorage, false),
        group_(objects_.group(0, rig.workload().count() * sizeof(Object))) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    wgpuRenderPassEncoderSetBindGroup(pass, 1, group_.get(), 0, nullptr);
    if (frame.meshes.size() == 1) {
      draw(pass, frame.mesh(0), frame.count());
      return 1;
    }
    std::uint64_t calls = 0;
    for (std::uint32_t first = 0, end = 1; first < frame.count(); first = end++, ++calls) {
      while (end < frame.count() && frame.mesh_of[end] == frame.mesh_of[first]) ++end;
      draw(pass, frame.mesh(first), end - first, first);
    }
    return calls;
  }

 private:
  Owned<WGPUBindGroup> group_;
};

}  // namespace

std::uint32_t uniform_stride(const wgpu::Device& device) {
  const std::uint32_t alignment = device.limits().minUniformBufferOffsetAlignment;
  return (std::uint32_t{sizeof(Object)} + alignment - 1) / alignment * alignment;
}

std::unique_ptr<Row> make_dynamic(const Rig& rig, std::uint32_t stride) {
  return std::make_unique<Dynamic>(rig, stride);
}

std::unique_ptr<Row> make_uniform(const Rig& rig) { return std::make_unique<Uniform>(rig); }

std::unique_ptr<Row> make_batch(const Rig& rig) { return std::make_unique<Instanced>(rig); }

}  // namespace ferry::tool::bench::on_webgpu::hand
