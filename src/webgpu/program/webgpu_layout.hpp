// A family of programs as WebGPU has it.
#pragma once

#include <ferry/plan/route_rules.hpp>

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plan/family_routes.hpp"
#include "resources/family.hpp"
#include "webgpu/binding/bind_groups.hpp"
#include "webgpu/program/family_source.hpp"

namespace ferry::webgpu {

struct WebGpuProgram : ProgramState {
  static const WebGpuProgram& of(const ProgramState& state) {
    return static_cast<const WebGpuProgram&>(state);
  }

  std::vector<std::string> named_entry_points;
  std::vector<wgsl::Source::EntryPoint> entry_points;
  std::string wgsl;
  Ref<WGPUPipelineLayout> layout;
};

/// A pipeline layout, and the groups in it that are ferry's.
struct PipelineLayout {
  Ref<WGPUPipelineLayout> handle;
  std::vector<std::uint32_t> groups;
};

/// All that the host declared, from which a reload starts again.
class WebGpuFamily final : public Family {
 public:
  /// Fails on a declaration that WGSL can't express.
  static Result<std::shared_ptr<Family>> create(const std::shared_ptr<Backend>& backend,
                                                const LayoutInfo& info,
                                                const FamilyOptions& options);

  static const WebGpuFamily& of(const Family& family) {
    return static_cast<const WebGpuFamily&>(family);
  }

  using Family::Family;

  std::string name;
  /// It has no uses.
  FamilySource source;
  std::map<std::uint32_t, Ref<WGPUBindGroupLayout>> host_groups;
};

/// What programs share. Those of an open layout share their pipeline layout too. Otherwise each has
/// one with only what it reads, and so may read a buffer that another writes.
class WebGpuLayout final : public FamilyLayout {
 public:
  /// Plans it for `programs`, or with none for any that come later.
  static Result<std::shared_ptr<WebGpuLayout>> create(const std::shared_ptr<Family>& family,
                                                      const RouteRules& rules,
                                                      std::span<const ProgramCode> programs);

  /// Adds a program to an open layout. Safe on any thread.
  [[nodiscard]] Result<std::shared_ptr<const ProgramState>> admit(const ProgramCode& code) const;

  static const WebGpuLayout& of(const FamilyLayout& layout) {
    return static_cast<const WebGpuLayout&>(layout);
  }

  using FamilyLayout::FamilyLayout;

  [[nodiscard]] const Device& device() const {
    return static_cast<const BufferMemory&>(backend).device();
  }
  /// Whether `program` may write that resource, and whether its WGSL must declare it so.
  [[nodiscard]] bool writes(const ProgramSource& program, std::size_t resource) const;
  [[nodiscard]] bool binds_writable(const ProgramSource& program, std::size_t resource) const;

  /// For its WebGPU objects.
  std::string label;
  FamilySource source;
  /// For each of the groups.
  std::deque<BindGroupLayout> group_layouts;
  /// An open layout's.
  PipelineLayout shared_layout;
  /// Those that it was made with, until their handles take them.
  std::vector<std::shared_ptr<const ProgramState>> programs;

 private:
  Result<void> plan(const RouteRules& rules, std::span<const ProgramSource> sources);
  [[nodiscard]] BatchObstacles obstacles_of(const ProgramSource& program) const;
  void lay_out_records(std::span<const Slot> recorded);
  void lay_out_material_table(std::span<const Slot> tabled);
  Result<PipelineLayout> create_pipeline_layout(const ProgramSource& program);
  [[nodiscard]] Result<std::shared_ptr<const ProgramState>> build(
      const ProgramSource& program, const PipelineLayout& pipeline_layout) const;
  Result<std::uint32_t> group_like(std::uint32_t number,
                                   const std::vector<WGPUBindGroupLayoutEntry>& entries);
};

/// What `program` reads of each bind group, up to the last that it reads, once `family` has its
/// routes. Fails with limit_exceeded if a stage has more of a kind than the device allows.
Result<std::vector<std::vector<WGPUBindGroupLayoutEntry>>> entries_of(const WebGpuLayout& family,
                                                                      const ProgramSource& program,
                                                                      Merging merging);

/// The program's WGSL, with the declarations that it uses, on their routes.
Result<std::string> write_wgsl(const WebGpuLayout& family, const ProgramSource& program,
                               const ProgramPlan& plan);

/// A module-scope variable. `space` is empty, or in angle brackets.
std::string variable(Slot slot, std::string_view space, std::string_view name,
                     std::string_view type);

}  // namespace ferry::webgpu
