#pragma once

#include <string>
#include <vector>

#include "wgsl/types.hpp"

namespace ferry::wgsl {

/// A function that reads a uniform block, or a part of it.
struct Accessor {
  /// The one for the whole block, and one for each member; for a bare array, `block_at`.
  static std::vector<Accessor> all_of(const std::string& block, const HostType& type);

  /// `stored` is an expression for the block.
  [[nodiscard]] std::string wgsl(Types& types, bool takes_draw, const std::string& stored) const;

  std::string name;
  const HostType* type;
  /// From the block to the part.
  std::string path = {};
  /// Whether it takes an index, and reads one element of `type`: the last, if the index is past it.
  bool indexes = false;
};

}  // namespace ferry::wgsl
