// ferry's rows of Kind::materials, on any API.
#pragma once

#include <array>
#include <variant>

#include "bench/ferry_loop.hpp"

namespace ferry::tool::bench {

/// All that goes from nothing to materials that are ready to draw. `Api` names the types Rig,
/// Context, Program and Material, and has these static functions:
///
/// - `new_context(rig)`;
/// - `surface_program(context, size, blocks)`, for an alternative of AnySurface;
/// - `texture(rig, index)`, which a material can bind.
template <class Api>
class MaterialScene {
 public:
  /// The materials' blocks are on `route`, and the objects' route is the planner's choice.
  MaterialScene(const typename Api::Rig& rig, Route route)
      : context_(Api::new_context(rig)),
        programs_{make_program<0>(route), make_program<1>(route), make_program<2>(route),
                  make_program<3>(route)} {
    load(rig);
  }

  /// Makes the materials again after drop().
  void load(const typename Api::Rig& rig) {
    materials_.reserve(rig.workload().materials.size());
    for (const Material& source : rig.workload().materials) {
      const auto create = [&](const auto& surface) {
        return context_.material(programs_[source.surface.index()],
                                 {{"albedo", Api::texture(rig, source.albedo)},
                                  {"glow", Api::texture(rig, source.glow)}},
                                 surface);
      };
      materials_.push_back(host::value_or_throw(std::visit(create, source.surface)));
    }
  }

  void drop() { materials_.clear(); }

  /// Comes after the frame is begun, and before record().
  void edit(const FrameData& frame) {
    for (const Edit& edit : frame.edits) {
      const auto set = [&](const auto& surface) { return materials_[edit.material].set(surface); };
      host::throw_if_failed(std::visit(set, edit.surface));
    }
  }

  /// `use(size)` makes `pass` use that program and its pipeline.
  template <class Recorder, class Use>
  void record(Recorder& pass, const FrameData& frame, Use use) const {
    for (std::size_t size = 0; size < surface_sizes; ++size) {
      use(size);
      pass.set(frame.camera);
      pass.batch([frame, size, materials = materials_.data()](auto& batch) {
        const std::uint32_t end = first_of_size(size + 1, frame.count());
        for (std::uint32_t index = first_of_size(size, frame.count()); index < end; ++index) {
          batch.draw(range_of(frame.mesh(index)), materials[index], frame.objects[index]);
        }
      });
    }
  }

  [[nodiscard]] const typename Api::Context& context() const { return context_; }
  [[nodiscard]] const typename Api::Program& program(std::size_t size) const {
    return programs_[size];
  }
  /// That of the largest block. Every device with inline blocks takes 256 bytes, so all agree.
  [[nodiscard]] Route route() const { return programs_.back().routes().back().route; }

 private:
  template <std::size_t Size>
  [[nodiscard]] typename Api::Program make_program(Route route) const {
    return host::value_or_throw(Api::surface_program(
        context_, Size,
        {per_frame<Camera>("camera"), per_draw<Object>("object"),
         per_material<std::variant_alternative_t<Size, AnySurface>>("surface", route)}));
  }

  typename Api::Context context_;
  std::array<typename Api::Program, surface_sizes> programs_;
  std::vector<typename Api::Material> materials_;
};

}  // namespace ferry::tool::bench
