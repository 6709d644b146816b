// The baselines that write all objects in each frame.
#include "bench/grouping.hpp"
#include "bench/joint_slots.hpp"
#include "bench/webgpu/hand/setup.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

class Dynamic final : public BufferRow {
 public:
  Dynamic(const Rig& rig, std::uint32_t stride, const Writer& writer)
      : BufferRow(rig, {Objects::uniform, stride, true, {}, writer}),
        group_(object_group(0, writer.bytes)) {}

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
  Instanced(const Rig& rig, MaterialBlocks blocks, const Writer& writer)
      : BufferRow(rig, {Objects::storage, writer.bytes, false, {}, writer}, blocks),
        group_(object_group(0, WGPU_WHOLE_SIZE)) {}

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

std::unique_ptr<Row> make_dynamic(const Rig& rig, std::uint32_t stride, const Writer& writer) {
  return std::make_unique<Dynamic>(rig, stride, writer);
}

std::unique_ptr<Row> make_uniform(const Rig& rig) { return std::make_unique<Uniform>(rig); }

std::unique_ptr<Row> make_batch(const Rig& rig, MaterialBlocks blocks, const Writer& writer) {
  return std::make_unique<Instanced>(rig, blocks, writer);
}

std::unique_ptr<Row> make_grouped(const Rig& rig) { return std::make_unique<Grouped>(rig); }

std::unique_ptr<Row> make_skinned_offsets(const Rig& rig) {
  return std::make_unique<SkinnedOffsets>(rig, JointSlots(rig.workload(), recipe_stride));
}

std::unique_ptr<Row> make_skinned_batch(const Rig& rig) {
  return std::make_unique<SkinnedBatch>(rig);
}

}  // namespace ferry::tool::bench::on_webgpu::hand
