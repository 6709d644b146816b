// The row ferry/c on any API: a host that has no C++ types for ferry, and calls the shared library.
// Include the graphics API's header first.
#pragma once

#include <ferry/ferry.h>

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "bench/c_handles.hpp"
#include "bench/frame.hpp"
#include "bench/programs.hpp"
#include "host/clock.hpp"

namespace ferry::tool::bench {

/// A workload's blocks with types that were built at run time: the frame's, the object's, and any
/// material's or joints'.
class CBlocks {
 public:
  explicit CBlocks(const Workload& workload);

  [[nodiscard]] std::span<const FerryBlock> all() const { return blocks_; }

 private:
  void add(const char* name, FerryFrequency frequency, const char* type_name,
           const std::vector<FerryMember>& members);
  void add(const char* name, FerryFrequency frequency, CHandle<FerryType> type);

  std::vector<CHandle<FerryType>> types_;
  std::vector<FerryBlock> blocks_;
};

/// The routes of all blocks but the first, as FerryRowSpec::chosen_route() spells them.
std::string c_chosen_route(const FerryProgram* program);

inline FerryMesh c_range_of(const Mesh& mesh) {
  return {mesh.index_count, mesh.first_index, mesh.vertex_offset, FERRY_INDICES};
}

/// A context with a layout for a workload, its materials, and its loop. `Api` is made from a rig,
/// and has the calls that differ between the graphics APIs.
template <class Api>
class CScene {
 public:
  /// It starts with no program.
  explicit CScene(const typename Api::Rig& rig)
      : api_(rig), workload_(rig.workload()), context_(api_.create_context()) {
    const CBlocks blocks(workload_);
    layout_ = api_.create_layout(context_.get(), blocks.all());
    for (const FerryBlock& block : blocks.all())
      ids_.push_back(c_create(ferry_id_destroy, ferry_id_create, layout_.get(), block.name));
    for (std::uint32_t index = 0; index < workload_.library.size(); ++index) add_material(index);
  }

  /// Adds a program and a pipeline for each of the workload's, and then any for shadows or to
  /// spare.
  void add_programs() {
    for (std::uint32_t index = 0; index < workload_.pipelines; ++index) {
      programs_.push_back(api_.add_program(layout_.get(), api_.shader(index)));
      pipelines_.push_back(api_.create_pipeline(programs_.back().get()));
    }
    if (workload_.shadow_passes != 0) {
      programs_.push_back(api_.add_shadow_program(layout_.get()));
      pipelines_.push_back(api_.create_shadow_pipeline(programs_.back().get()));
    }
    if (workload_.spare_program)
      programs_.push_back(api_.add_program(layout_.get(), api_.spare_shader()));
  }

  /// Adds the permutation that has the number `index`, and returns how long ferry took.
  double time_permutation(std::uint32_t index) {
    const auto shader = api_.shader(index);
    const Clock::time_point start = Clock::now();
    CHandle<FerryProgram> program = api_.add_program(layout_.get(), shader);
    const double ms = ms_since(start);
    programs_.push_back(std::move(program));
    return ms;
  }

  [[nodiscard]] CHandle<FerryFrame> begin_frame(std::int64_t number, std::int64_t finished) const {
    return c_create(ferry_frame_destroy, ferry_frame_begin, context_.get(), number, finished);
  }

  /// Draws the frame in a batch, and finishes the recorder.
  FerryCounts record(FerryRecorder* pass, const FrameData& frame) const {
    use(pass, frame.depth_only() ? workload_.pipelines : 0);
    api_.bind_for_frame(pass);
    const auto bytes = workload_.kind == Kind::lit ? std::as_bytes(std::span(frame.lighting, 1))
                                                   : std::as_bytes(std::span(&frame.camera, 1));
    ferry_set(pass, {nullptr, ids_[0].get()}, FERRY_BYTES, bytes.data(), bytes.size());
    ferry_begin_batch(pass, FERRY_ORDER_AS_GIVEN);
    if (workload_.kind == Kind::skinned) {
      draw_skinned(pass, frame);
    } else if (materials_.empty() || frame.depth_only()) {
      draw_all<false, false>(pass, frame);
    } else if (workload_.switches()) {
      draw_all<true, true>(pass, frame);
    } else {
      draw_all<true, false>(pass, frame);
    }
    ferry_end_batch(pass);
    FerryCounts counts;
    c_call(ferry_finish, pass, &counts);
    return counts;
  }

  [[nodiscard]] FerryStatistics held() const { return ferry_context_statistics(context_.get()); }
  [[nodiscard]] std::string chosen_route() const { return c_chosen_route(programs_[0].get()); }

 private:
  void add_material(std::uint32_t index) {
    FerryMaterial* const material =
        owned_materials_
            .emplace_back(c_create(ferry_material_destroy, ferry_material_create, layout_.get()))
            .get();
    const std::span<const std::byte> block = workload_.library.block(index);
    c_call(ferry_material_begin_edit, material);
    c_call(ferry_material_set, material, FerryAddress{nullptr, ids_[2].get()},
           FerryScalar{FERRY_BYTES}, block.data(), block.size());
    const std::span<const std::uint32_t> textures = workload_.library.textures(index);
    for (std::size_t slot = 0; slot < textures.size(); ++slot)
      api_.bind_texture(material, slot == 0 ? "albedo" : "glow", textures[slot]);
    c_call(ferry_material_end_edit, material);
    materials_.push_back(material);
  }

  void use(FerryRecorder* pass, std::uint32_t index) const {
    api_.use(pass, programs_[index].get(), pipelines_[index].get());
  }

  /// The frame comes by value, so that the loop need not reload it after each call.
  template <bool HasMaterials, bool Switches>
  void draw_all(FerryRecorder* pass, FrameData frame) const {
    walk<Switches>(
        frame, [&](std::uint32_t pipeline) { use(pass, pipeline); },
        [&](std::uint32_t buffer) { api_.vertex_buffer(pass, buffer); },
        [&, object = ids_[1].get(), materials = materials_.data()](std::uint32_t index) {
          ferry_draw(pass, c_range_of(frame.mesh(index)),
                     HasMaterials ? materials[frame.material_of[index]] : nullptr, object,
                     &frame.objects[index], sizeof(Object));
        });
  }

  void draw_skinned(FerryRecorder* pass, FrameData frame) const {
    std::array<FerryArgument, 2> arguments{
        {{.block = ids_[1].get(), .size = sizeof(Object)}, {.block = ids_[2].get()}}};
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Joints joints = frame.joints_of(index);
      arguments[0].bytes = &frame.objects[index];
      arguments[1].bytes = joints.data();
      arguments[1].size = joints.size_bytes();
      ferry_draw_with(pass, c_range_of(frame.mesh(index)), arguments.data(), arguments.size());
    }
  }

  Api api_;
  const Workload& workload_;
  CHandle<FerryContext> context_;
  CHandle<FerryLayout> layout_{nullptr, ferry_layout_destroy};
  /// In the order of CBlocks.
  std::vector<CHandle<FerryId>> ids_;
  std::vector<CHandle<FerryProgram>> programs_;
  std::vector<typename Api::Pipeline> pipelines_;
  std::vector<CHandle<FerryMaterial>> owned_materials_;
  std::vector<const FerryMaterial*> materials_;
};

/// Adds `count` permutations to a new layout, several times over.
template <class Api>
ProgramCosts measure_programs(const typename Api::Rig& rig, std::uint32_t count) {
  ProgramCosts costs{.programs = count};
  std::vector<double> early;
  std::vector<double> late;
  for (std::uint32_t round = 0; round < program_rounds; ++round) {
    CScene<Api> scene(rig);
    const auto holdings = [&] {
      const FerryStatistics held = scene.held();
      return ProgramCosts::Holdings{held.pages, held.descriptor_pools};
    };
    costs.before = holdings();
    for (std::uint32_t number = 1; number <= count; ++number) {
      const double ms = scene.time_permutation(number);
      if (number + program_reach >= early_program && number <= early_program + program_reach)
        early.push_back(ms);
      if (number + 2 * program_reach >= count) late.push_back(ms);
    }
    costs.after = holdings();
  }
  costs.early_ms = median(std::move(early));
  costs.late_ms = median(std::move(late));
  return costs;
}

}  // namespace ferry::tool::bench
