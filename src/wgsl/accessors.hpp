#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wgsl/types.hpp"

namespace ferry::wgsl {

/// What a shader calls for its own instance, which on the batch route the instance index is not.
inline constexpr std::string_view instance_function = "ferry_instance";

/// A function that reads a block, or a part of it.
struct Accessor {
  /// The one for the whole block, and one for each member; for a bare array, `block_at`. A sequence
  /// has only that, and `block_length`.
  static std::vector<Accessor> all_of(const std::string& block, const HostType& type);

  /// `stored` is an expression for the block.
  [[nodiscard]] std::string wgsl(Types& types, bool takes_draw, const std::string& stored) const;
  /// For a sequence in the variable `array`. `span` is an expression for its ArraySpan, if it has
  /// one.
  [[nodiscard]] std::string sequence_wgsl(Types& types, const std::string& array,
                                          const std::optional<std::string>& span) const;

  std::string name;
  const HostType* type;
  /// From the block to the part.
  std::string path = {};
  /// Whether it takes an index, and reads one element of `type`: the last, if the index is past it.
  bool indexes = false;
};

}  // namespace ferry::wgsl
