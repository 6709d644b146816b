// The shaders of a family, read and merged.
#pragma once

#include <ferry/vulkan/program.hpp>

#include <span>
#include <vector>

namespace ferry::vk {

struct ProgramSource {
  DrawnBy drawn_by;
  std::vector<Shader> stages = {};
  Interface declared = {};

  [[nodiscard]] bool reads(Slot slot) const {
    const Resource* resource = declared.find(slot);
    return resource != nullptr && resource->used_in != 0;
  }
};

struct FamilySource {
  /// Fails on a shader that can't be read, on stages that make no pipeline, and on conflicts.
  static Result<FamilySource> read(std::span<const ProgramCode> programs, Language if_stripped);

  /// Says which program an error is about, if there are several.
  static Error about(const Error& error, std::size_t program, std::size_t programs);

  std::vector<ProgramSource> programs;
  Interface all;
};

}  // namespace ferry::vk
