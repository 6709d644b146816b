// What a family's declarations and its WGSL add up to.
#pragma once

#include <ferry/layout/packing.hpp>
#include <ferry/webgpu/program.hpp>

#include <span>
#include <vector>

#include "layout/owned_type.hpp"
#include "webgpu/device/device.hpp"
#include "wgsl/accessors.hpp"
#include "wgsl/source.hpp"

namespace ferry::webgpu {

using Form = ResourceDeclaration::Form;

/// One declaration: a block, or else a resource of the host's.
struct Declared {
  std::string name;
  Frequency frequency;
  /// A block's, or a storage array's element.
  OwnedType type = nullptr;
  std::optional<ResourceDeclaration> resource = {};
  /// Those of a uniform block, of a per-draw block that is just a sequence, or of block_rows().
  std::vector<wgsl::Accessor> accessors = {};
};

struct ProgramSource {
  DrawnBy drawn_by;
  wgsl::Source wgsl;
  /// As ProgramCode::entry_points.
  std::vector<std::string> named_entry_points = {};
  std::vector<wgsl::Source::EntryPoint> entry_points = {};
  StageMask stages = 0;
  /// For each of the family's resources, the stages that can reach it.
  std::vector<StageMask> uses = {};
  /// The stages that call wgsl::instance_function.
  StageMask instance_readers = 0;
  /// Of all stages.
  wgsl::Mentions reach = {};

  /// The host's own function of that name comes first.
  [[nodiscard]] bool calls(const wgsl::Accessor& accessor, const wgsl::Mentions& among) const {
    return among.calls.contains(accessor.name) && !wgsl.defines(accessor.name);
  }
  [[nodiscard]] bool reads_instances() const {
    return instance_readers != 0 && !wgsl.defines(wgsl::instance_function);
  }
};

struct FamilySource {
  /// Gives each declaration its slot. Fails on one that WGSL can't express.
  static Result<FamilySource> read(const Device& device, std::span<const BlockDeclaration> blocks,
                                   std::span<const ResourceDeclaration> resources,
                                   const FamilyOptions& options);

  /// Finds what a program reads. Fails on entry points that make no pipeline.
  [[nodiscard]] Result<ProgramSource> read(const ProgramCode& code) const;

  /// The program that reads all that any can.
  [[nodiscard]] ProgramSource reader_of_all(const Device& device) const;

  /// Notes in `all` which stages read what.
  void add_uses(const ProgramSource& program);

  /// A schema has its own copy, with the uses.
  Interface all;
  /// For each of `all`'s resources.
  std::vector<Declared> declared;
};

/// Whether it is a sequence, or a struct whose last member is one.
bool ends_in_sequence(const HostType& type);

/// A block of `type` in that packing, which is one of WGSL's.
Result<ShaderType> block_of(const HostType& type, Packing packing);

}  // namespace ferry::webgpu
