// A family of programs as WebGPU has it.
#pragma once

#include <ferry/plan/route_rules.hpp>

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "resources/family.hpp"
#include "webgpu/binding/bind_groups.hpp"
#include "webgpu/program/family_source.hpp"

namespace ferry::webgpu {

/// Programs that share their routes, each with its WGSL and its own pipeline layout.
class WebGpuLayout final : public FamilyLayout {
 public:
  struct Code {
    std::vector<wgsl::Source::EntryPoint> entry_points;
    std::string wgsl;
    Ref<WGPUPipelineLayout> layout;
  };

  static Result<std::shared_ptr<const FamilyLayout>> create(const std::shared_ptr<Family>& family,
                                                            const RouteRules& rules,
                                                            FamilySource source,
                                                            const FamilyOptions& options);
  static const WebGpuLayout& of(const FamilyLayout& layout) {
    return static_cast<const WebGpuLayout&>(layout);
  }

  using FamilyLayout::FamilyLayout;

  [[nodiscard]] const Device& device() const {
    return static_cast<const BufferMemory&>(backend).device();
  }
  /// Whether `program` may write that resource.
  [[nodiscard]] bool writes(const ProgramSource& program, std::size_t resource) const;

  /// For its WebGPU objects.
  std::string label;
  /// For each of the schema's resources.
  std::vector<Declared> declared;
  /// For each of the groups, and for each of the programs.
  std::deque<BindGroupLayout> group_layouts;
  std::vector<Code> code;

 private:
  Result<void> plan(const RouteRules& rules, std::span<const ProgramSource> sources);
  void lay_out_records(std::span<const Slot> batched);
  Result<void> add_code(const ProgramSource& program, const FamilyOptions& options);
  std::uint32_t group_like(std::uint32_t number,
                           const std::vector<WGPUBindGroupLayoutEntry>& entries);
};

/// What `program` reads of each bind group, up to the last that it reads, once `family` has its
/// routes. Fails with limit_exceeded if a stage has more of a kind than the device allows.
Result<std::vector<std::vector<WGPUBindGroupLayoutEntry>>> entries_of(const WebGpuLayout& family,
                                                                      const ProgramSource& program);

/// The program's WGSL, with the declarations that it uses, on their routes.
Result<std::string> write_wgsl(const WebGpuLayout& family, const ProgramSource& program);

/// A module-scope variable. `space` is empty, or in angle brackets.
std::string variable(Slot slot, std::string_view space, std::string_view name,
                     std::string_view type);

}  // namespace ferry::webgpu
