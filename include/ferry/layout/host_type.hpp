// A C++ type's layout, worked out at compile time. <ferry/layout/describe.hpp> describes your own.
#pragma once

#include <ferry/detail/inline.hpp>
#include <ferry/detail/type_name.hpp>
#include <ferry/layout/maths_types.hpp>
#include <ferry/layout/scalar.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ferry {

struct HostType;
struct RowHandle;
template <class T>
class Result;

struct HostField {
  /// The member's name in C++.
  std::string_view name;
  /// The name of the shader's member that it fills.
  std::string_view shader_name;
  std::uint32_t offset = 0;
  const HostType* type = nullptr;
};

/// The elements that a std::span or std::vector holds at the moment.
struct Items {
  const void* data = nullptr;
  std::size_t count = 0;
};

struct HostType {
  /// A sequence is a std::span or std::vector, and fills a runtime array. A material, a table's
  /// row, Bytes and a stored value are not values but stand for some.
  enum class Kind : std::uint8_t {
    scalar,
    vector,
    matrix,
    array,
    sequence,
    structure,
    material,
    row,
    bytes,
    stored
  };

  Kind kind = Kind::scalar;
  /// sizeof.
  std::uint32_t size = 0;
  /// Of a scalar.
  Scalar scalar = Scalar::f32;
  /// An enum fills a signed or an unsigned integer alike.
  bool is_enum = false;
  /// Elements of a vector or an array, or columns of a matrix.
  std::uint32_t count = 0;
  /// These three are a matrix's: `stride` is between its columns, or its rows if `row_major`.
  std::uint32_t rows = 0;
  std::uint32_t stride = 0;
  bool row_major = false;
  /// What a vector, matrix, array or sequence is made of.
  const HostType* element = nullptr;
  /// Reads a sequence.
  Items (*items)(const void* sequence) = nullptr;
  /// These two are a structure's.
  std::string_view name = {};
  std::span<const HostField> fields = {};

  /// Tells the C++ type from all others, in every shared library: a hash of its qualified name and
  /// its layout. A description that was made at run time has only its layout, and may leave this 0.
  std::uint64_t id = 0;
  /// Not null for a type in an unnamed namespace, whose name another source file may use too.
  const void* source_file = nullptr;
  /// As the compiler spells it, for messages.
  std::string_view cpp_name = {};
};

namespace detail {

constexpr std::uint64_t layout_hash(const HostType& type) {
  std::uint64_t hash = mix(0, type.name);
  for (const std::uint64_t trait :
       {static_cast<std::uint32_t>(type.kind), type.size, static_cast<std::uint32_t>(type.scalar),
        type.count, type.rows, type.stride, (type.is_enum ? 1U : 0U) + (type.row_major ? 2U : 0U)})
    hash = mix(hash, trait);
  if (type.kind == HostType::Kind::structure) {
    for (const HostField& field : type.fields)
      hash = mix(mix(mix(hash, field.shader_name), field.offset), layout_hash(*field.type));
  } else if (type.kind != HostType::Kind::scalar && type.kind < HostType::Kind::structure) {
    hash = mix(hash, layout_hash(*type.element));
  }
  return hash;
}

}  // namespace detail

/// Equal for two descriptions of one C++ type, and for no others: types that merely look alike
/// differ, and so do a struct and what it became when its code was built again.
FERRY_DETAIL_INLINE std::uint64_t id_of(const HostType& type) {
  if (type.id == 0) return detail::layout_hash(type);
  return type.id ^ reinterpret_cast<std::uintptr_t>(type.source_file) << 8;
}

[[nodiscard]] inline bool same_type(const HostType& first, const HostType& second) {
  return id_of(first) == id_of(second);
}

/// The type for messages, such as "vec3", "float[4]" or "Light".
[[nodiscard]] std::string to_string(const HostType& type);

/// The argument through which the describing macros' functions are found.
template <class T>
struct Tag {};

namespace detail {
template <class T>
consteval HostType describe();

template <class T>
constexpr HostType identified(HostType type) {
  type.id = mix(name_hash<T>, layout_hash(type));
  type.cpp_name = spelling_of<T>();
  if constexpr (is_local(spelling_of<T>())) type.source_file = &local_marker<T>;
  return type;
}
}  // namespace detail

/// The description of T. Fails to compile, saying why, for a type that ferry knows nothing about.
template <class T>
inline constexpr HostType host_type =
    detail::identified<std::remove_cv_t<T>>(detail::describe<std::remove_cv_t<T>>());

namespace detail {

template <std::size_t N>
struct Structure {
  std::string_view name;
  std::array<HostField, N> fields;
};

template <class... Fields>
constexpr Structure<sizeof...(Fields)> structure(std::string_view name, const Fields&... fields) {
  return {name, {fields...}};
}

template <class T>
inline constexpr auto structure_of = ferry_fields(Tag<T>{});

template <class T, class Component>
constexpr HostType vector_type(std::uint32_t count) {
  return {.kind = HostType::Kind::vector,
          .size = sizeof(T),
          .count = count,
          .element = &host_type<Component>};
}

/// A `stride` of 0 stands for columns or rows without padding.
template <class T, class Component>
constexpr HostType matrix_type(std::uint32_t columns, std::uint32_t rows, bool row_major,
                               std::uint32_t stride = 0) {
  return {.kind = HostType::Kind::matrix,
          .size = sizeof(T),
          .count = columns,
          .rows = rows,
          .stride = stride != 0 ? stride
                                : std::uint32_t{sizeof(Component)} * (row_major ? columns : rows),
          .row_major = row_major,
          .element = &host_type<Component>};
}

template <class T>
constexpr Scalar scalar_of() {
  static_assert(sizeof(T) <= 8, "ferry: no shader has a number this wide");
  constexpr bool is_signed = std::is_signed_v<T>;
  if (std::is_same_v<T, bool>) return Scalar::boolean;
  if (std::is_floating_point_v<T>) {
    if (sizeof(T) == 2) return Scalar::f16;
    return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
  }
  if (sizeof(T) == 1) return is_signed ? Scalar::i8 : Scalar::u8;
  if (sizeof(T) == 2) return is_signed ? Scalar::i16 : Scalar::u16;
  if (sizeof(T) == 4) return is_signed ? Scalar::i32 : Scalar::u32;
  return is_signed ? Scalar::i64 : Scalar::u64;
}

template <class T>
inline constexpr bool is_std_array = false;
template <class Element, std::size_t N>
inline constexpr bool is_std_array<std::array<Element, N>> = true;

template <class T>
inline constexpr bool is_sequence = false;
template <class Element, std::size_t N>
inline constexpr bool is_sequence<std::span<Element, N>> = true;
template <class Element, class Allocator>
inline constexpr bool is_sequence<std::vector<Element, Allocator>> = true;

template <class T>
Items items_of(const void* sequence) {
  const T& typed = *static_cast<const T*>(sequence);
  return {typed.data(), typed.size()};
}

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<Result<T>> = true;

template <class T>
consteval HostType describe() {
  using Kind = HostType::Kind;
  static_assert(!std::is_same_v<T, RowHandle>,
                "ferry: a draw takes `table[handle]`, not the handle");
  static_assert(!is_result<T>, "ferry: test this Result, and then give `*result`");
  if constexpr (requires { ferry_describe(Tag<T>{}); }) {
    return ferry_describe(Tag<T>{});
  } else if constexpr (requires { ferry_fields(Tag<T>{}); }) {
    return {.kind = Kind::structure,
            .size = sizeof(T),
            .name = structure_of<T>.name,
            .fields = structure_of<T>.fields};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {.size = sizeof(T), .scalar = scalar_of<T>()};
  } else if constexpr (std::is_enum_v<T>) {
    return {.size = sizeof(T), .scalar = scalar_of<std::underlying_type_t<T>>(), .is_enum = true};
  } else if constexpr (std::is_bounded_array_v<T>) {
    return {.kind = Kind::array,
            .size = sizeof(T),
            .count = std::extent_v<T>,
            .element = &host_type<std::remove_extent_t<T>>};
  } else if constexpr (is_std_array<T>) {
    return {.kind = Kind::array,
            .size = sizeof(T),
            .count = std::tuple_size_v<T>,
            .element = &host_type<typename T::value_type>};
  } else if constexpr (std::is_pointer_v<T>) {
    static_assert(sizeof(T) == 0,
                  "ferry: a shader can't follow a pointer; give the value, or a std::span");
    return {};
  } else if constexpr (is_sequence<T>) {
    static_assert(!std::is_same_v<T, std::vector<bool>>,
                  "ferry: std::vector<bool> packs its bits; use another element type");
    return {.kind = Kind::sequence,
            .size = sizeof(T),
            .element = &host_type<typename T::value_type>,
            .items = items_of<T>};
  } else if constexpr (GlmMatrix<T>) {
    static_assert(starts_with_glm_matrix<T>(),
                  "ferry: a type that derives from a GLM matrix must have it as its first base, "
                  "and no virtual functions");
    return matrix_type<T, typename T::value_type>(glm_length<typename T::row_type>(),
                                                  glm_length<typename T::col_type>(), false,
                                                  sizeof(typename T::col_type));
  } else if constexpr (GlmVector<T>) {
    constexpr std::uint32_t length = glm_length<T>();
    static_assert(named_components<T, typename T::value_type, length>() == Named::in_order,
                  "ferry: this type does not start with x, y, z and w in that order, as when a "
                  "quaternion stores w first; write FERRY_FIELDS(type, x, y, z, w)");
    return vector_type<T, typename T::value_type>(length);
  } else {
    static_assert(std::is_same_v<T, RowHandle> || is_result<T>,  // which are refused above
                  "ferry: describe this type with FERRY_FIELDS, FERRY_VECTOR or FERRY_MATRIX, in "
                  "its own namespace and before its first use");
    return {};
  }
}

}  // namespace detail
}  // namespace ferry
