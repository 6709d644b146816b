// The baselines that write all objects in each frame.
#include <map>

#include "bench/grouping.hpp"
#include "bench/joint_slots.hpp"
#include "bench/webgpu/hand/merged.hpp"
#include "bench/webgpu/hand/setup.hpp"

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

class Dynamic final : public BufferRow {
 public:
  Dynamic(const Rig& rig, std::uint32_t stride, MaterialBlocks blocks, const Writer& writer)
      : BufferRow(rig, {Objects::uniform, stride, true, {}, writer}, blocks),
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
        group_(object_group(0, WGPU_WHOLE_SIZE)),
        draws_(rig),
        switches_(rig.workload().switches()) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    begin(pass, frame);
    wgpuRenderPassEncoderSetBindGroup(pass, 1, group_.get(), 0, nullptr);
    const WGPUBindGroup* groups = material_groups(frame);
    if (frame.meshes.size() == 1 && groups == nullptr) {
      draw_mesh(pass, frame.mesh(0), frame.count());
      return 1;
    }
    const bool offsets = groups != nullptr && materials_->offset_step() != 0;
    const auto binds_alike = [&](std::uint32_t first, std::uint32_t other) {
      if (offsets && frame.material_of[other] != frame.material_of[first]) return false;
      return (groups == nullptr ||
              groups[frame.material_of[other]] == groups[frame.material_of[first]]) &&
             (!switches_ || (frame.buffer_of(other) == frame.buffer_of(first) &&
                             (frame.pipeline_of.empty() ||
                              frame.pipeline_of[other] == frame.pipeline_of[first])));
    };
    std::uint64_t lone_calls = 0;
    draws_.begin(frame);
    for_each_object(pass, frame, [&](std::uint32_t first) {
      std::uint32_t stop = first + 1;
      while (stop < frame.count() && binds_alike(first, stop)) ++stop;
      if (stop == first + 1) {
        draw_mesh(pass, frame.mesh(first), 1, first);
        ++lone_calls;
        return stop;
      }
      for (std::uint32_t end = first; first != stop; first = end) {
        while (end != stop && frame.mesh_of[end] == frame.mesh_of[first]) ++end;
        draws_.draw(pass, frame.mesh(first), end - first, first);
      }
      draws_.flush(pass);
      return stop;
    });
    return lone_calls + draws_.end(pass);
  }

 private:
  Owned<WGPUBindGroup> group_;
  MergedDraws draws_;
  bool switches_;
};

/// The array `order` has all objects by state and mesh. If there are shadow passes, it then has all
/// again by mesh alone.
class Grouped final : public BufferRow {
 public:
  explicit Grouped(const Rig& rig)
      : BufferRow(
            rig,
            {.objects = Objects::ordered,
             .arrays = {{sent_of(rig.workload()) * sizeof(std::uint32_t), sizeof(std::uint32_t)}}},
            MaterialBlocks::table),
        group_(object_group(0, WGPU_WHOLE_SIZE)),
        draws_(rig),
        states_(rig.workload(), *materials_),
        by_mesh_(rig.workload().meshes.size()),
        by_state_(states_.all.size()),
        order_(std::size_t{2} * rig.workload().count()),
        sent_(sent_of(rig.workload())) {}

  std::uint64_t record(WGPURenderPassEncoder pass, FrameData frame) override {
    if (frame.pass == 0) sort(frame);
    begin(pass, frame);
    wgpuRenderPassEncoderSetBindGroup(pass, 1, group_.get(), 0, nullptr);
    draws_.begin(frame);
    if (frame.depth_only()) {
      by_mesh_.for_each_group([&](std::uint32_t mesh, std::uint32_t first, std::uint32_t count) {
        draws_.draw(pass, frame.meshes[mesh], count, frame.count() + first);
      });
      return draws_.end(pass);
    }
    const std::uint32_t* order = order_.data();
    State bound;
    std::uint32_t buffer = 0;
    by_state_.for_each_group([&](std::uint32_t number, std::uint32_t start, std::uint32_t count) {
      const State& state = states_.all[number];
      if (state.pipeline != bound.pipeline) set_pipeline(pass, state.pipeline);
      if (state.group != bound.group)
        wgpuRenderPassEncoderSetBindGroup(pass, 2, state.group, 0, nullptr);
      bound = state;
      for (std::uint32_t first = start, stop = start + count; first < stop;) {
        const std::uint32_t object = order[first];
        std::uint32_t end = first + 1;
        while (end < stop && frame.mesh_of[order[end]] == frame.mesh_of[object]) ++end;
        if (frame.buffer_of(object) != buffer) {
          draws_.flush(pass);
          set_vertex_buffer(pass, buffer = frame.buffer_of(object));
        }
        draws_.draw(pass, frame.mesh(object), end - first, first);
        first = end;
      }
      draws_.flush(pass);
    });
    return draws_.end(pass);
  }

 private:
  /// What a material needs of a pass.
  struct State {
    std::uint32_t pipeline = 0;
    WGPUBindGroup group = nullptr;
  };

  /// A material never changes its state, so the states are numbered once, in order of pipeline.
  struct States {
    States(const Workload& workload, const MaterialGroups& groups)
        : of_material(workload.library.size()) {
      std::vector<std::uint32_t> pipelines(of_material.size());
      for (std::size_t index = 0; index < workload.pipeline_of.size(); ++index) {
        pipelines[workload.material_of[index]] = workload.pipeline_of[index];
      }
      std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> users;
      for (std::uint32_t material = 0; material < of_material.size(); ++material) {
        users[{pipelines[material], groups.numbers()[material]}].push_back(material);
      }
      for (const auto& [key, materials] : users) {
        for (const std::uint32_t material : materials)
          of_material[material] = static_cast<std::uint32_t>(all.size());
        all.push_back({key.first, groups.distinct()[key.second].get()});
      }
    }

    std::vector<State> all;
    std::vector<std::uint32_t> of_material;
  };

  /// How much of `order` the GPU reads.
  static std::size_t sent_of(const Workload& workload) {
    return std::size_t{workload.count()} * (workload.shadow_passes == 0 ? 1 : 2);
  }

  void sort(const FrameData& frame) {
    std::uint32_t* const twice = order_.data();
    std::uint32_t* const once = twice + frame.count();
    by_mesh_.sort(
        frame.count(), [&](std::uint32_t index) { return frame.mesh_of[index]; },
        [=](std::uint32_t place, std::uint32_t index) { once[place] = index; });
    by_state_.sort(
        frame.count(),
        [&, states = states_.of_material.data()](std::uint32_t index) {
          return states[frame.material_of[once[index]]];
        },
        [=](std::uint32_t place, std::uint32_t index) { twice[place] = once[index]; });
    write_array(0, std::as_bytes(std::span(order_).first(sent_)));
  }

  Owned<WGPUBindGroup> group_;
  MergedDraws draws_;
  States states_;
  Grouping by_mesh_;
  Grouping by_state_;
  std::vector<std::uint32_t> order_;
  std::size_t sent_;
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

std::unique_ptr<Row> make_dynamic(const Rig& rig, std::uint32_t stride, MaterialBlocks blocks,
                                  const Writer& writer) {
  return std::make_unique<Dynamic>(rig, stride, blocks, writer);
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
