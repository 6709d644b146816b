#pragma once

#include <ferry/layout/host_type.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "random/dice.hpp"

namespace ferry::test {

/// A value of a RandomType, with garbage in all its padding. Its floats are normal numbers, whose
/// bits no device may change.
class RandomValue {
 public:
  RandomValue(Dice& dice, const HostType& type);
  RandomValue(RandomValue&&) = default;

  /// The object itself.
  std::vector<std::byte> bytes;
  /// The bits of each number, signed integers extended to 64, by the path that reaches it in GLSL
  /// and WGSL: ".m3[1].m0[2]". A matrix is indexed by column, then row.
  std::map<std::string, std::uint64_t> numbers;
  /// Of its sequence, if it has one.
  std::uint32_t length = 0;

 private:
  void fill(Dice& dice, const HostType& type, std::byte* at, const std::string& path);

  std::vector<std::byte> elements_;
};

}  // namespace ferry::test
