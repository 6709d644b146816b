// A shader block's layout, in terms that belong to no shading language or graphics API.
#pragma once

#include <ferry/layout/scalar.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace ferry {

struct ShaderMember;

/// A type with its explicit offsets and strides. Whoever builds one keeps its size below 4 GiB.
struct ShaderType {
  enum class Kind : std::uint8_t { scalar, vector, matrix, array, structure };

  Kind kind = Kind::scalar;
  /// Of a scalar, vector or matrix. A buffer reference is a u64.
  Scalar scalar = Scalar::f32;
  /// Components of a vector, or of a matrix's column. Rows and columns are those of the source
  /// language's mathematics (`M * v`, `mul(M, v)`), which HLSL compilers transpose in SPIR-V.
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;
  /// Whether a matrix is stored row after row.
  bool row_major = false;
  /// Bytes between an array's elements, or between a matrix's columns (rows, if row_major).
  std::uint32_t stride = 0;
  /// Elements of an array; 0 for a runtime array.
  std::uint32_t count = 0;
  /// A structure's name; empty if stripped.
  std::string name;
  /// A structure's members, by rising offset. An array has one, unnamed at offset 0: its element.
  std::vector<ShaderMember> members;
  /// Whether a row-major matrix may as well be an array of its rows, as in stripped Slang. Only a
  /// C++ matrix fills it, since an array could be meant as either.
  bool may_be_array = false;

  /// Requires an array.
  [[nodiscard]] const ShaderType& element() const;
  /// The end of the last byte of data, without trailing padding. A runtime array takes none.
  [[nodiscard]] std::uint32_t size() const;
};

struct ShaderMember {
  /// Each name that a stage gives this member; none if stripped.
  std::vector<std::string> names;
  std::uint32_t offset = 0;
  ShaderType type;
  /// Its place in the source's declaration, where explicit offsets put members in another order.
  /// Members with equal ranks are in the order of their offsets.
  std::uint32_t rank = 0;
};

/// Whether the same bytes mean the same in both: equal types and offsets, and a name in common
/// wherever both members have one, or else the same rank.
[[nodiscard]] bool same_layout(const ShaderType& first, const ShaderType& second);

/// The type as GLSL spells it, such as "vec3", "mat3x2" or "Light[4]".
[[nodiscard]] std::string to_string(const ShaderType& type);

}  // namespace ferry
