#pragma once

#include <spirv/unified1/spirv.hpp11>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::spirv {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;
using Op = spv::Op;

// Opcodes that the oldest headers we support lack.
inline constexpr Op op_untyped_variable = static_cast<Op>(4418);
inline constexpr Op op_ext_inst_with_forward_refs = static_cast<Op>(4433);

/// An enumerant as an operand.
template <class Enum>
constexpr std::uint32_t word(Enum value) {
  return static_cast<std::uint32_t>(value);
}

/// Whether `op` is one of the opcodes from `first` to `last`.
constexpr bool among(Op op, Op first, Op last) { return op >= first && op <= last; }

struct Instruction {
  Op op = Op::OpNop;
  /// 0 where it has none. An opcode that the headers don't know has all its words in `operands`.
  Id type = 0;
  Id result = 0;
  Words operands;

  /// 0, which is never an id, past the end: a corrupt module can't make us read outside it.
  std::uint32_t operator[](std::size_t index) const {
    return index < operands.size() ? operands[index] : 0;
  }

  /// The literal string that starts at operand `first`, cut to `limit` bytes.
  [[nodiscard]] std::string string_at(std::size_t first, std::size_t limit = SIZE_MAX) const;
  /// Every operand that may be an id. Only those known to be literals are left out, so this can
  /// prove that an id is not mentioned, but never that a word may be replaced.
  [[nodiscard]] std::vector<Id> possible_ids() const;

  [[nodiscard]] bool is_access_chain() const;
  [[nodiscard]] bool is_extended() const;
  /// Whether it names or decorates its first operand.
  [[nodiscard]] bool is_annotation() const;

  void encode(Words& module) const;
};

/// `operands`, then `text` as a literal string.
[[nodiscard]] Words with_string(Words operands, std::string_view text);

}  // namespace ferry::spirv
