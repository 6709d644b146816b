#pragma once

#include <ferry/shader/shader.hpp>

#include "spirv/entry_point.hpp"

namespace ferry::spirv {

/// How one stage reaches the block at one slot.
struct BlockUses {
  /// Null if the stage does not read the block.
  const Variable* variable = nullptr;
  /// The block's last member, if that is a runtime array. The variable is then taken only by
  /// OpArrayLength, and by access chains to one of its members.
  std::optional<std::uint32_t> array_member;
  /// Each access chain, copy, load and length that takes the variable or a pointer made from it.
  std::vector<const Instruction*> instructions;
  /// Set if there is any other use. It follows the words "the vertex stage".
  std::optional<std::string> obstacle;
};

[[nodiscard]] BlockUses find_uses(const Shader& shader, Slot slot);

/// Which operand of one of BlockUses::instructions is the pointer into the block.
[[nodiscard]] inline std::size_t pointer_operand(const Instruction& use) {
  return use.op == Op::OpCopyMemory ? 1 : 0;
}

/// Whether one of BlockUses::instructions yields another pointer into the block.
[[nodiscard]] inline bool makes_pointer(const Instruction& use) {
  return use.is_access_chain() || use.op == Op::OpCopyObject;
}

}  // namespace ferry::spirv
