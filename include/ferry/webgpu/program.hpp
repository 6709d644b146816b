// On WebGPU the C++ declarations are the interface: ferry appends their WGSL to yours.
//
//     per_frame<Camera>("camera")         fn camera() -> Camera
//     per_material<Surface>("surface")    fn surface(draw: u32) -> Surface
//     per_draw<Object>("object")          fn object(draw: u32) -> Object
//     any of them, with a span or vector  var<storage, read> lights: array<Light>
//
// An accessor returns a copy, so for a large block use those of its members: `object_tint(draw)`,
// and for an array `object_bones(draw, index)`. A block that is itself an array has `_at`.
//
// `draw` is the vertex stage's `@builtin(instance_index)`. Hand it to the fragment stage in an
// `@interpolate(flat, either)` location; a compute shader passes 0. Your WGSL is then the same on
// every route. The structs have their C++ names, with `_` for what WGSL does not allow in one, and
// after a name that it reserves or predeclares. A struct of x, y, z, w or r, g, b, a is a vector.
// Names that start with `ferry_` are ferry's.
#pragma once

#include <ferry/plan/declaration.hpp>
#include <ferry/resources/layout.hpp>
#include <ferry/webgpu/material.hpp>
#include <ferry/webgpu/resources.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ferry::webgpu {

/// The WGSL of one render or compute pipeline, and who will draw with it.
struct ProgramCode {
  ProgramCode(DrawnBy drawer, std::string source, std::vector<std::string> entries = {})
      : drawn_by(drawer), wgsl(std::move(source)), entry_points(std::move(entries)) {}

  DrawnBy drawn_by;
  std::string wgsl;
  /// The pipeline's; if none, all that `wgsl` has. Only what they can reach is bound.
  std::vector<std::string> entry_points;
};

/// A bind group that your WGSL declares, and that you make and set yourself. ferry can't see into
/// its layout, so its buffers are not counted against the device's limits.
struct HostGroup {
  std::uint32_t group;
  WGPUBindGroupLayout layout;
};

struct FamilyOptions {
  /// For labels and the log.
  std::string name = "program";
  /// ferry takes the lowest other numbers: one for each frequency while they last.
  std::vector<HostGroup> host_groups = {};
  /// Every recorder starts with these objects, such as a white texture for "albedo", and every new
  /// material with those that are per material.
  std::vector<Binding> defaults = {};
};

/// What programs that come later may read.
struct LayoutInfo {
  std::vector<BlockDeclaration> blocks = {};
  std::vector<ResourceDeclaration> resources = {};
};

/// All that some programs share. Made by Context::layout(). AnyLayout has the rest of its contract.
class Layout : public AnyLayout {
 public:
  /// For a pipeline that you create yourself, such as an asynchronous one. Do not release it. All
  /// programs of a layout() have the same, and each of a family() has one with only what it reads.
  [[nodiscard]] WGPUPipelineLayout layout() const;

 protected:
  friend class Context;
  Layout(std::shared_ptr<const FamilyLayout> family, std::shared_ptr<const ProgramState> state)
      : AnyLayout(std::move(family), std::move(state)) {}
};

/// One pipeline's WGSL, with the declarations of its layout. It creates pipelines.
class Program : public Layout {
 public:
  /// Creates a pipeline from `descriptor`, with the program's layout, module and entry points in
  /// place of its own. Your override constants stay, and the pipeline is yours to release. With a
  /// null `fragment`, it has no fragment stage. WebGPU reports errors in the WGSL or the descriptor
  /// to your device, as for any pipeline.
  ///
  /// Fails with invalid_argument if a DrawnBy::ferry program would get an attribute that steps by
  /// instance, since ferry chooses the instances; if `descriptor` has a fragment stage that the
  /// program lacks; and for a compute program.
  Result<WGPURenderPipeline> create_render_pipeline(
      const WGPURenderPipelineDescriptor& descriptor) const;
  /// The same for a compute program.
  Result<WGPUComputePipeline> create_compute_pipeline(
      const WGPUComputePipelineDescriptor& descriptor = {}) const;

  /// Your WGSL, with its lines where they were and the functions that the entry points can't reach
  /// blanked out, and ferry's after it. See create_shader_module().
  [[nodiscard]] const std::string& wgsl() const;
  /// Null if the program has no such stage.
  [[nodiscard]] const char* entry_point(Stage stage) const;

 private:
  friend class Context;

  Program(std::shared_ptr<const FamilyLayout> family, std::shared_ptr<const ProgramState> state)
      : Layout(std::move(family), std::move(state)) {}
};

}  // namespace ferry::webgpu
