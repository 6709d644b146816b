// What a physical device or an adapter says of itself.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/instance.hpp"

namespace ferry::tool::doctor {

/// "core" if the extension was promoted to Vulkan `api_version` or an earlier one. Otherwise "KHR",
/// "EXT" or "vendor".
[[nodiscard]] std::string_view kind_of(std::string_view extension, std::uint32_t api_version);

struct Extension {
  std::string name;
  std::string_view kind;
  /// What ferry wants it for; empty for most.
  std::string_view use;
  /// Whether the device lists it, or has it in its core.
  bool present = true;
};

struct Limit {
  /// As the specification spells it.
  std::string_view name;
  std::uint64_t value = 0;
};

struct Facts {
  /// Into gpu::Instance::physical_devices().
  std::size_t index = 0;
  std::string name;
  std::string_view type;
  /// Empty if the device does not say.
  std::string driver;
  std::uint32_t api_version = 0;
  /// Those that bear on routes. The limits of a feature that the device lacks are left out.
  std::vector<Limit> limits;
  /// By name: all that the device lists, and those that ferry has a use for.
  std::vector<Extension> extensions;
  /// For a WebGPU adapter, the API under it. It then has no `api_version` and no extensions.
  std::string_view backend = {};
};

/// Needs no logical device, so it describes those that ferry can't use too.
[[nodiscard]] std::vector<Facts> describe_devices(const gpu::Instance& instance);

}  // namespace ferry::tool::doctor
