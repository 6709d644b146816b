#include "bench/webgpu/hand.hpp"

#include <cstring>
#include <map>

#include "bench/grouping.hpp"
#include "bench/joint_slots.hpp"
#include "bench/webgpu/hand_wgsl.hpp"
#include "bench/webgpu/shaders.hpp"
#include "wgpu/pipeline.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

using wgpu::Owned;

constexpr WGPUBufferBindingType uniform_type = WGPUBufferBindingType_Uniform;
constexpr WGPUBufferBindingType storage_type = WGPUBufferBindingType_ReadOnlyStorage;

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

/// Group 0 of each pass: the per-frame block, and where they apply the sampler and the material
/// table.
class FrameGroup {
 public:
  FrameGroup(const Rig& rig, MaterialBlocks blocks) : queue_(rig.device().queue()) {
    const Workload& workload = rig.workload();
    lit_ = workload.kind == Kind::lit;
    const std::size_t size = lit_ ? sizeof(Lighting) : sizeof(Camera);
    std::vector<WGPUBindGroupLayoutEntry> bindings{
        {.visibility = readers(workload),
         .buffer = {.type = uniform_type, .minBindingSize = size}}};
    std::vector<WGPUBindGroupEntry> entries{{.size = size}};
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
    layout_.emplace(rig.device(), bindings);
    while (groups_.size() < workload.passes()) {
      entries.front().buffer =
          blocks_.emplace_back(rig.device().buffer(WGPUBufferUsage_Uniform, size)).get();
      groups_.push_back(layout_->group(entries));
    }
  }

  [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_->handle(); }

  void write_and_set(WGPURenderPassEncoder pass, const FrameData& frame) const {
    const auto block = lit_ ? std::as_bytes(std::span(frame.lighting, 1))
                            : std::as_bytes(std::span(&frame.camera, 1));
    wgpuQueueWriteBuffer(queue_, blocks_[frame.pass].get(), 0, block.data(), block.size());
    if (material_of_.get() != nullptr && !frame.depth_only()) {
      wgpuQueueWriteBuffer(queue_, material_of_.get(), 0, frame.material_of.data(),
                           frame.material_of.size_bytes());
    }
    wgpuRenderPassEncoderSetBindGroup(pass, 0, groups_[frame.pass].get(), 0, nullptr);
  }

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

    std::map<std::vector<std::uint32_t>, std::uint32_t> numbers;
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
      const auto [found, is_new] =
          numbers.try_emplace(key, static_cast<std::uint32_t>(distinct_.size()));
      if (is_new) distinct_.push_back(layout_->group(entries));
      numbers_.push_back(found->second);
      groups_.push_back(distinct_[found->second].get());
    }
  }

  [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_->handle(); }
  /// One for each material.
  [[nodiscard]] const WGPUBindGroup* groups() const { return groups_.data(); }
  /// The groups that differ, and each material's index into them.
  [[nodiscard]] std::span<const Owned<WGPUBindGroup>> distinct() const { return distinct_; }
  [[nodiscard]] const std::uint32_t* numbers() const { return numbers_.data(); }

 private:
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

  [[nodiscard]] std::vector<WGPUBindGroupLayoutEntry> entries(const Workload& workload) const {
    std::vector<WGPUBindGroupLayoutEntry> all;
    const auto add = [&](WGPUBufferBindingType type, std::uint64_t least) {
      all.push_back(
          {.binding = static_cast<std::uint32_t>(all.size()),
           .visibility = readers(workload),
           .buffer = {.type = type, .hasDynamicOffset = dynamic, .minBindingSize = least}});
    };
    add(objects == Objects::uniform ? uniform_type : storage_type, sizeof(Object));
    for (const ArrayShape& array : arrays) add(storage_type, array.element_size);
    return all;
  }
};

/// A row whose objects lie in the first buffer of group 1.
class BufferRow : public Row {
 protected:
  BufferRow(const Rig& rig, const ObjectBindings& bindings,
            MaterialBlocks blocks = MaterialBlocks::own_groups)
      : stride_(bindings.stride),
        rig_(rig),
        objects_(rig.device().buffer(bindings.objects == Objects::uniform ? WGPUBufferUsage_Uniform
                                                                          : WGPUBufferUsage_Storage,
                                     std::uint64_t{rig.workload().count()} * stride_)),
        layout_(rig.device(), bindings.entries(rig.workload())),
        copy_(stride_ == sizeof(Object) ? 0 : std::size_t{rig.workload().count()} * stride_),
        frame_group_(rig, blocks) {
    const Workload& workload = rig.workload();
    for (const ArrayShape& array : bindings.arrays) {
      arrays_.push_back(rig.device().buffer(WGPUBufferUsage_Storage, array.size));
    }
    const std::string declared = declarations(workload, bindings.objects, blocks);
    std::vector layouts{frame_group_.layout(), layout_.handle()};
    if (workload.textures != 0) layouts.push_back(materials_.emplace(rig, blocks).layout());
    const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = layouts.size(),
                                                  .bindGroupLayouts = layouts.data()};
    const auto layout =
        wgpu::own(wgpuDeviceCreatePipelineLayout(rig.device().handle(), &descriptor));
    for (std::uint32_t pipeline = 0; pipeline < workload.pipelines; ++pipeline) {
      pipelines_.push_back(
          rig.make_pipeline(layout.get(), wgsl_of(workload.kind, pipeline) + declared));
    }
    if (workload.shadow_passes == 0) return;
    pipelines_.push_back(rig.make_shadow_pipeline(
        wgpu::make_layout(rig.device(), {layouts[0], layouts[1]}).get(), shadow_wgsl() + declared));
  }

  /// It has that range of the objects, and the first `array_size` bytes of each array.
  [[nodiscard]] Owned<WGPUBindGroup> object_group(
      std::uint64_t offset, std::uint64_t size, std::uint64_t array_size = WGPU_WHOLE_SIZE) const {
    std::vector<WGPUBindGroupEntry> entries{
        {.buffer = objects_.get(), .offset = offset, .size = size}};
    for (const Owned<WGPUBuffer>& array : arrays_) {
      entries.push_back({.binding = static_cast<std::uint32_t>(entries.size()),
                         .buffer = array.get(),
                         .size = array_size});
    }
    return layout_.group(entries);
  }
  /// Null if the pass has no materials.
  [[nodiscard]] const WGPUBindGroup* material_groups(const FrameData& frame) const {
    return materials_ && !frame.depth_only() ? materials_->groups() : nullptr;
  }

  void write_array(std::size_t index, std::span<const std::byte> bytes) const {
    wgpuQueueWriteBuffer(rig_.device().queue(), arrays_[index].get(), 0, bytes.data(),
                         bytes.size());
  }

  /// Writes the pass's block, and in the first pass the objects. Sets the first pipeline and group
  /// 0.
  void begin(WGPURenderPassEncoder pass, const FrameData& frame) {
    if (frame.pass == 0) write_objects(frame);
    wgpuRenderPassEncoderSetPipeline(
        pass, (frame.depth_only() ? pipelines_.back() : pipelines_.front()).get());
    frame_group_.write_and_set(pass, frame);
  }

  void write_objects(const FrameData& frame) {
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
  }

  /// walk(), which also sets each object's material if the pass has any.
  template <class Draw>
  void for_each_object(WGPURenderPassEncoder pass, const FrameData& frame, Draw draw) const {
    const auto use = [&](std::uint32_t pipeline) {
      wgpuRenderPassEncoderSetPipeline(pass, pipelines_[pipeline].get());
    };
    const auto bind = [&](std::uint32_t buffer) {
      wgpuRenderPassEncoderSetVertexBuffer(pass, 0, rig_.vertex_buffer(buffer), 0, WGPU_WHOLE_SIZE);
    };
    if (material_groups(frame) == nullptr) return walk<false>(frame, use, bind, draw);
    WGPUBindGroup bound = nullptr;
    const auto with_material = [&, groups = material_groups(frame)](std::uint32_t index) {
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
  std::optional<MaterialGroups> materials_;

 private:
  const Rig& rig_;
  Owned<WGPUBuffer> objects_;
  std::vector<Owned<WGPUBuffer>> arrays_;
  GroupLayout layout_;
  /// Empty if the objects need no padding.
  std::vector<std::byte> copy_;
  FrameGroup frame_group_;
  std::vector<Owned<WGPURenderPipeline>> pipelines_;
};

class Dynamic final : public BufferRow {
 public:
  Dynamic(const Rig& rig, std::uint32_t stride)
      : BufferRow(rig, {Objects::uniform, stride, true}), group_(object_group(0, sizeof(Object))) {}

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
      : BufferRow(rig, {Objects::uniform, uniform_stride(rig.device())}) {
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
      : BufferRow(rig, {Objects::storage}, blocks),
        group_(object_group(0, rig.workload().count() * sizeof(Object))) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    wgpuRenderPassEncoderSetBindGroup(pass, 1, group_.get(), 0, nullptr);
    const WGPUBindGroup* groups = material_groups(frame);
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

/// The array `order` has all objects by mesh, and then all again by bind group and mesh.
class Grouped final : public BufferRow {
 public:
  explicit Grouped(const Rig& rig)
      : BufferRow(rig,
                  {.objects = Objects::ordered,
                   .arrays = {{2 * sizeof(std::uint32_t) * rig.workload().count(),
                               sizeof(std::uint32_t)}}},
                  MaterialBlocks::table),
        group_(object_group(0, WGPU_WHOLE_SIZE)),
        by_mesh_(rig.workload().meshes.size()),
        by_group_(materials_->distinct().size()),
        order_(std::size_t{2} * rig.workload().count()) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    if (frame.pass == 0) sort(frame);
    begin(pass, frame);
    wgpuRenderPassEncoderSetBindGroup(pass, 1, group_.get(), 0, nullptr);
    std::uint64_t calls = 0;
    if (frame.depth_only()) {
      by_mesh_.for_each_group([&](std::uint32_t mesh, std::uint32_t first, std::uint32_t count) {
        draw_mesh(pass, frame.meshes[mesh], count, first);
        ++calls;
      });
      return calls;
    }
    const std::uint32_t* order = order_.data();
    by_group_.for_each_group([&](std::uint32_t group, std::uint32_t start, std::uint32_t count) {
      wgpuRenderPassEncoderSetBindGroup(pass, 2, materials_->distinct()[group].get(), 0, nullptr);
      for (std::uint32_t first = frame.count() + start, stop = first + count; first < stop;
           ++calls) {
        std::uint32_t end = first + 1;
        while (end < stop && frame.mesh_of[order[end]] == frame.mesh_of[order[first]]) ++end;
        draw_mesh(pass, frame.mesh(order[first]), end - first, first);
        first = end;
      }
    });
    return calls;
  }

 private:
  void sort(const FrameData& frame) {
    std::uint32_t* const once = order_.data();
    std::uint32_t* const twice = once + frame.count();
    by_mesh_.sort(
        frame.count(), [&](std::uint32_t index) { return frame.mesh_of[index]; },
        [=](std::uint32_t place, std::uint32_t index) { once[place] = index; });
    by_group_.sort(
        frame.count(),
        [&, numbers = materials_->numbers()](std::uint32_t index) {
          return numbers[frame.material_of[once[index]]];
        },
        [=](std::uint32_t place, std::uint32_t index) { twice[place] = once[index]; });
    write_array(0, std::as_bytes(std::span(order_)));
  }

  Owned<WGPUBindGroup> group_;
  Grouping by_mesh_;
  Grouping by_group_;
  std::vector<std::uint32_t> order_;
};

/// A binding's size decides arrayLength(), so there is a lasting group for each count of joints.
class SkinnedOffsets final : public BufferRow {
 public:
  SkinnedOffsets(const Rig& rig, const JointSlots& slots)
      : BufferRow(rig,
                  {Objects::uniform, recipe_stride, true, {{slots.size(), sizeof(glm::mat4)}}}),
        slots_(slots),
        joints_(slots.size()) {
    for (std::uint32_t count = least_joints; count <= most_joints; ++count) {
      groups_.push_back(object_group(0, sizeof(Object), count * sizeof(glm::mat4)));
    }
  }

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    slots_.write(frame, joints_.data());
    write_array(0, joints_);
    for_each_object(
        pass, frame,
        [&, groups = groups_.data(), joint_offsets = slots_.offsets(frame)](std::uint32_t index) {
          const std::array offsets{index * recipe_stride, joint_offsets[index]};
          wgpuRenderPassEncoderSetBindGroup(
              pass, 1, groups[frame.skeletons[index].count - least_joints].get(), 2,
              offsets.data());
          draw_mesh(pass, frame.mesh(index));
        });
    return frame.count();
  }

 private:
  JointSlots slots_;
  std::vector<std::byte> joints_;
  std::vector<Owned<WGPUBindGroup>> groups_;
};

class SkinnedBatch final : public BufferRow {
 public:
  explicit SkinnedBatch(const Rig& rig)
      : BufferRow(rig, {.objects = Objects::storage,
                        .arrays = {{rig.workload().joints() * sizeof(glm::mat4), sizeof(glm::mat4)},
                                   {rig.workload().count() * sizeof(Skeleton), sizeof(Skeleton)}}}),
        group_(object_group(0, WGPU_WHOLE_SIZE)) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    write_array(0, std::as_bytes(frame.joints));
    write_array(1, std::as_bytes(frame.skeletons));
    wgpuRenderPassEncoderSetBindGroup(pass, 1, group_.get(), 0, nullptr);
    draw_mesh(pass, frame.mesh(0), frame.count());
    return 1;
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

std::unique_ptr<Row> make_grouped(const Rig& rig) { return std::make_unique<Grouped>(rig); }

std::unique_ptr<Row> make_skinned_offsets(const Rig& rig) {
  return std::make_unique<SkinnedOffsets>(rig, JointSlots(rig.workload(), recipe_stride));
}

std::unique_ptr<Row> make_skinned_batch(const Rig& rig) {
  return std::make_unique<SkinnedBatch>(rig);
}

}  // namespace ferry::tool::bench::on_webgpu::hand
