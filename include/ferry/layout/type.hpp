// Describes a block's value at run time, for hosts that have no C++ struct for it.
#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ferry {

struct TypeMember;

/// How the host lays out a value in its own memory. ferry repacks that for the shaders by the
/// members' names, as it does a C++ struct.
///
///     const Type layer("Layer", {{"tint", "vec4"}, {"scale", "float"}});
///     const Type surface("Surface", {{"gloss", "float", 0}, {"layers", layer.array(4), 16}});
///
/// A shared handle, and immutable. A mistake makes a Type that holds the error, and so does every
/// Type that is made of it; the call that takes its declaration then fails with that error.
class Type {
 public:
  /// A type may take 2 GiB, nest 64 deep, and have 100,000 members in all.
  static constexpr std::uint32_t most_members = 100'000;

  /// No type.
  Type() = default;

  /// A number, vector or matrix as GLSL spells it ("float", "uvec2", "mat3x2", "f16vec4"), with any
  /// lengths of arrays ("vec4[8]", "mat4[]"). Nothing is padded, a matrix lies column after column,
  /// and a "bool" is one byte.
  Type(std::string_view spelling);
  Type(const char* spelling) : Type(std::string_view(spelling)) {}

  /// A struct. Members may not overlap, and only the last can be a runtime array. A `size` of 0
  /// stands for that of a C struct of these members.
  Type(std::string_view name, const std::vector<TypeMember>& members, std::uint32_t size = 0);

  /// A copy of a description, such as `host_type<glm::mat3>` or one that a layout lists.
  explicit Type(const HostType& description);

  /// `count` of this type, `stride` bytes apart; 0 stands for no padding. A `count` of 0 makes a
  /// runtime array: in a value's bytes, any number of elements follow from the array's offset on.
  [[nodiscard]] Type array(std::uint32_t count, std::uint32_t stride = 0) const;

  [[nodiscard]] bool empty() const { return !description_ && !error_; }

  /// It lives as long as a copy of this Type does. Fails with invalid_argument or limit_exceeded,
  /// naming the mistake.
  [[nodiscard]] Result<const HostType*> description() const;

 private:
  explicit Type(Error error) : error_(std::move(error)) {}

  std::shared_ptr<const HostType> description_;
  std::optional<Error> error_;
};

struct TypeMember {
  std::string name;
  Type type;
  /// Without one, it follows the member before it, as in a C struct.
  std::optional<std::uint32_t> offset = {};
};

}  // namespace ferry
