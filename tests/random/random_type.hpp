// Random C++ structs, described at run time. Nothing here knows a shading language or graphics API.
#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/layout/packing.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "random/dice.hpp"

namespace ferry::test {

struct TypeOptions {
  /// The most numbers that a value holds. With a sequence, at least 3.
  std::uint32_t numbers = 40;
  /// double and 64-bit integers.
  bool wide = false;
  /// 16-bit floats.
  bool halves = false;
  bool enums = true;
  /// Whether the struct ends in a sequence.
  bool sequence = false;
  /// If given, the struct is padded as its author would to suit this packing. If not, its members
  /// lie in any order, with gaps, and may be bool, narrow or row-major.
  std::optional<Packing> padded_for;
};

/// The most elements that a value's sequence has.
inline constexpr std::uint32_t longest_sequence = 3;

/// A struct of numbers, enums, vectors, matrices, arrays and structs. Every name in it is unique,
/// and an identifier in GLSL and WGSL. A sequence is stored as a ferry::Items.
class RandomType {
 public:
  RandomType(Dice& dice, const TypeOptions& options);
  RandomType(const RandomType&) = delete;
  RandomType& operator=(const RandomType&) = delete;

  [[nodiscard]] const HostType& host() const { return *root_; }

 private:
  /// Each takes the numbers that it uses from `budget`, which is at least 1.
  const HostType* any(std::uint32_t& budget, std::uint32_t depth);
  const HostType* vector(std::uint32_t& budget);
  const HostType* matrix(std::uint32_t& budget);
  const HostType* array(std::uint32_t& budget, std::uint32_t depth);
  const HostType* sequence(std::uint32_t& budget);
  const HostType* structure(std::uint32_t& budget, std::uint32_t depth);

  const HostType* scalar();
  const HostType* floating();
  const HostType* as_element(const HostType* type);
  std::uint32_t place(std::vector<HostField>& fields);
  const HostType* keep(const HostType& type) { return &types_.emplace_back(type); }
  std::string_view name(char initial);

  Dice& dice_;
  TypeOptions options_;
  std::deque<HostType> types_;
  std::deque<std::vector<HostField>> fields_;
  std::deque<std::string> names_;
  const HostType* root_;
};

/// A line for each member, with its offset and size, for a failure's message.
std::string describe(const HostType& type);

}  // namespace ferry::test
