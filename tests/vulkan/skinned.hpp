// Shaders that read their instance and an array of their own, for the tests of what merges.
#pragma once

#include "vulkan/objects.hpp"

namespace ferry::test {

using Joints = std::span<const Pixel>;

inline const std::string joints_block =
    "layout(set = 1, binding = 1) readonly buffer Joints { vec4 joints[]; };\n";

/// Its length, its first element and its last.
inline const std::vector<std::string> joints_values{
    "vec4(joints.length())", "joints[0]", "joints[joints.length() - 1]", "vec4(joints.length())"};

inline std::vector<Pixel> joints_of(std::uint32_t first, std::uint32_t count) {
  std::vector<Pixel> joints;
  for (std::uint32_t i = 0; i < count; ++i) joints.push_back(shade(first + i));
  return joints;
}

inline Pixel all(std::size_t number) {
  const auto value = static_cast<float>(number);
  return {value, value, value, value};
}

/// What joints_values shows.
inline Row shown(Joints joints) {
  return {all(joints.size()), joints.front(), joints.back(), all(joints.size())};
}

/// A row for Probe, which keeps only the instance that the object names.
inline const std::string row_of_kept_instance =
    "gl_InstanceIndex == int(object.value.w) ? object.row : -1";

inline Object keeping(std::uint32_t row, std::uint32_t instance) {
  Object object = numbered(row);
  object.value[3] = static_cast<float>(instance);
  return object;
}

}  // namespace ferry::test
