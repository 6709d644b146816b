// Reads the numbers of a random struct in WGSL.
#pragma once

#include <ferry/layout/host_type.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace ferry::test {

/// The type of the number that `path`, such as ".m3[1].m0[2]", reaches.
inline Scalar scalar_at(const HostType& type, std::string_view path) {
  if (type.kind == HostType::Kind::scalar) return type.scalar;
  if (type.kind != HostType::Kind::structure)
    return scalar_at(*type.element, path.substr(path.find(']') + 1));
  const std::string_view name = path.substr(1, path.find_first_of(".[", 1) - 1);
  const auto field = std::ranges::find(type.fields, name, &HostField::shader_name);
  return scalar_at(*field->type, path.substr(name.size() + 1));
}

/// A WGSL expression for the bits of `number`, as a u32.
inline std::string bits_of(const std::string& number, Scalar scalar) {
  if (scalar == Scalar::f16) return "pack2x16float(vec2f(f32(" + number + "), 0))";
  return (scalar == Scalar::boolean ? "u32(" : "bitcast<u32>(") + number + ")";
}

}  // namespace ferry::test
