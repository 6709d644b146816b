// A random GLSL block that a C++ type can fill, and shaders that draw every number in it.
#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/layout/packing.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "random/dice.hpp"
#include "random/random_value.hpp"

namespace ferry::test {

enum class BlockKind : std::uint8_t { uniform, storage, push };

struct BlockOptions {
  BlockKind kind = BlockKind::uniform;
  /// One of GLSL's.
  Packing packing = Packing::std140;
  /// Whether it differs from what lay_out() makes of the type: in offsets, in the order of
  /// matrices, in the widths of integers, and in vectors and matrices for arrays.
  bool varies = false;
  /// Whether members are also left out and reordered, which needs names.
  bool rearranges = false;
  /// Whether integers may have 64 bits, and 8 or 16.
  bool wide = false;
  bool narrow = false;
  /// Of the block `guard`, which holds one uint, in set 0. This block has binding 1.
  std::uint32_t guard_binding = 0;
};

/// Triangle `n` covers pixel `n` of a Picture, and shows word `n % words_per_draw`: in red and
/// green its low and high half as the vertex stage read it, and in blue and alpha as the fragment
/// stage did. A 64-bit number is two words, and the last word is the guard's.
class GlslBlock {
 public:
  static constexpr std::uint32_t words_per_draw = 128;

  struct Word {
    /// A key of RandomValue::numbers, or a call of length().
    std::string path;
    /// A uint expression.
    std::string read;
    /// Which bits of the number it holds.
    std::uint32_t shift = 0;
    bool is_length = false;

    [[nodiscard]] std::uint32_t in(const RandomValue& value) const;
  };

  GlslBlock(Dice& dice, const HostType& host, const BlockOptions& options);

  /// Without the guard's.
  [[nodiscard]] const std::vector<Word>& words() const { return words_; }
  /// Whether it has a number of 8 or 16 bits.
  [[nodiscard]] bool has_small_numbers() const { return has_small_numbers_; }
  [[nodiscard]] std::string vertex_source() const;
  [[nodiscard]] std::string fragment_source() const;

 private:
  struct Declared {
    std::string type;
    /// Such as "[2][3]".
    std::string lengths;
    /// With paths from a variable of this type, and @ for the number in `read`.
    std::vector<Word> words;
  };

  Declared declare(const HostType& host);
  Declared declare_numbers(const HostType& component, std::uint32_t columns, std::uint32_t rows);
  Declared declare_array(const HostType& host);
  Declared declare_members(const HostType& host, bool in_block);
  Scalar filled_by(const HostType& number);
  bool sometimes() { return options_.varies && dice_.one_in(3); }
  [[nodiscard]] std::string common_source() const;

  Dice& dice_;
  BlockOptions options_;
  std::string declarations_;
  std::vector<Word> words_;
  bool has_small_numbers_ = false;
};

}  // namespace ferry::test
