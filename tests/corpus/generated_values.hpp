// Made-up values for a block that is known only at run time.
#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

#include <deque>
#include <random>

namespace ferry::test {

/// Bytes for `block` that are likely to leave something on the screen: matrices near the identity,
/// other numbers in (0, 1), and integers of 0 or 1. A runtime array gets 64 elements.
[[nodiscard]] std::vector<std::byte> generate(const ShaderType& block, std::minstd_rand& random);

/// Describes tightly packed C++ types with the members of shaders' types. It owns their parts.
class Mirror {
 public:
  /// `type` must outlive the result, and have no runtime array.
  [[nodiscard]] const HostType& of(const ShaderType& type);

 private:
  std::deque<HostType> types_;
  std::deque<std::vector<HostField>> fields_;
};

}  // namespace ferry::test
