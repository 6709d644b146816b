// Reads SPIR-V.
#pragma once

#include <ferry/error.hpp>
#include <ferry/shader/interface.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ferry {

namespace spirv {
class Module;
struct EntryPoint;
}  // namespace spirv

/// What SPIR-V was compiled from. HLSL and Slang compilers write each matrix transposed, and only
/// debug information and a few compilers' generator numbers say that they did.
enum class Language : std::uint8_t {
  /// From the module's source and generator. If neither tells, a block with a matrix is refused as
  /// ambiguous.
  detect,
  glsl,
  /// Slang too, unless it stores matrices as arrays of vectors and their names were stripped.
  hlsl,
  /// Slang, all of whose matrices have this layout. slangc's default is column-major.
  slang_column_major,
  slang_row_major,
};

/// The language spelled "glsl", "hlsl", "slang-column-major" or "slang-row-major".
[[nodiscard]] std::optional<Language> language_named(std::string_view name);

/// One stage's SPIR-V. It owns copies of its arguments.
struct ShaderCode {
  /// The value of one specialization constant, by its `constant_id`. A boolean is true unless 0.
  struct Constant {
    std::uint32_t id = 0;
    std::uint32_t value = 0;
  };

  /// `entry` may be empty when the module has a single entry point.
  template <std::convertible_to<std::span<const std::uint32_t>> Words>
  ShaderCode(const Words& code, std::string_view entry = {}, Language source = Language::detect)
      : entry_point(entry), language(source) {
    const std::span<const std::uint32_t> view = code;
    words.assign(view.begin(), view.end());
  }

  /// A copy with `values` as its constants: `ShaderCode(words).specialized({{0, light_count}})`.
  [[nodiscard]] ShaderCode specialized(std::vector<Constant> values) const {
    ShaderCode copy = *this;
    copy.constants = std::move(values);
    return copy;
  }

  /// A copy that considers only the entry points of one stage, for a module that has several of one
  /// name: `ShaderCode(words).for_stage(Stage::vertex)`.
  [[nodiscard]] ShaderCode for_stage(Stage wanted) const {
    ShaderCode copy = *this;
    copy.stage = wanted;
    return copy;
  }

  std::vector<std::uint32_t> words;
  std::string entry_point;
  Language language;
  /// Needed only where entry points of several stages share the name.
  std::optional<Stage> stage;
  /// What this stage is specialized with. It needs those that decide the length of an array in a
  /// block, or of descriptors. The words are not changed: a Program passes the values to the
  /// pipelines that it creates, and a host that creates its own passes the same.
  std::vector<Constant> constants;
};

/// A value of ShaderCode::constants, as a pipeline takes it.
struct Specialization {
  std::uint32_t id = 0;
  /// Bytes of the constant's type, which are 4 for a boolean.
  std::uint32_t size = 0;
  std::uint32_t value = 0;
};

/// One entry point of a SPIR-V module, parsed and reflected. Immutable, and cheap to copy.
class Shader {
 public:
  /// Fails with invalid_shader on malformed words, and with not_found or ambiguous, listing the
  /// entry points, when `code` does not single one out, and with invalid_argument when it gives a
  /// constant twice. Fails with limit_exceeded past 64 MiB, 4,194,303 ids, 2^21 instructions, 2^20
  /// decorations, 65,535 global variables, 1,024 variables in one slot, types nested 255 deep,
  /// 100,000 members in all blocks together, or 2,000,000 visited to merge variables that share
  /// slots. It is no validator: what it accepts may still be invalid.
  ///
  /// `if_stripped` is the language where neither `code` nor the module tells. Without one, such a
  /// module fails with ambiguous if a block has a matrix.
  static Result<Shader> read(const ShaderCode& code, Language if_stripped = Language::detect);

  /// The stage and the name of the entry point that was read.
  [[nodiscard]] Stage stage() const;
  [[nodiscard]] const std::string& entry_point() const;
  /// Offsets and strides are the module's own decorations. Variables that only other entry points
  /// use are left out. Lengths of arrays follow ShaderCode::constants, and the defaults of those
  /// not given (see Resource::assumed_constants). A storage buffer that is declared twice with
  /// different types has the layout of the first. Descriptor heaps have no slot, and are left out.
  [[nodiscard]] const Interface& resources() const;
  /// Those of ShaderCode::constants that the module declares.
  [[nodiscard]] std::span<const Specialization> specializations() const;
  /// The module, as it was given.
  [[nodiscard]] std::span<const std::uint32_t> words() const;
  /// Reads another module as this one was read. Fails as read() does.
  [[nodiscard]] Result<Shader> with_words(std::vector<std::uint32_t> words) const;

  /// For ferry's rewriter.
  [[nodiscard]] const spirv::Module& parsed() const;
  [[nodiscard]] const spirv::EntryPoint& parsed_entry() const;

 private:
  struct Data;
  explicit Shader(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

}  // namespace ferry
