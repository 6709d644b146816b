// Describes your types to ferry. Numbers, bool, enums, C arrays, std::array, std::span, std::vector
// and GLM's vectors, matrices and quaternions need no description.
//
// Write each macro after the type, outside any class, in the type's own namespace (or in namespace
// ferry), and before the type is used in another description.
//
// A macro may follow `template <...>`, to describe all instances of a template. Put a type that has
// a comma in parentheses: `template <class T, int N> FERRY_FIELDS((Pool<T, N>), items, count);`
#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/layout/macro_arguments.hpp>

#include <cstddef>

/// Lists the members of a struct that shaders may read, up to 256:
///
///     struct Object { glm::mat4 model; glm::vec3 colour; bool lit; };
///     FERRY_FIELDS(Object, model, (colour, "tint"), lit);
///
/// Each fills the shader's member of the same name, or of the name beside it in parentheses. Those
/// that a shader lacks are ignored. Where SPIR-V has no names, the list must hold exactly the
/// block's members, in the block's order. A list of x, y, z, w or of r, g, b, a, or of the first
/// two or three, fills a vector by those names, whatever its order.
#define FERRY_FIELDS(Type, ...)                                                                  \
  FERRY_DETAIL_APPLY(FERRY_DETAIL_FIELDS, FERRY_DETAIL_MEND(FERRY_DETAIL_MEND(FERRY_DETAIL_MEND( \
                                              (FERRY_DETAIL_BARE(Type)), __VA_ARGS__))))

/// Declares that Type starts with `count` components in a row: FERRY_VECTOR(Vec3, float, 3). It
/// does not compile if they are called x, y, z, w or r, g, b, a and lie in another order.
#define FERRY_VECTOR(Type, Component, count) \
  FERRY_DETAIL_DESCRIBE(Type, ::ferry::detail::declared_vector<FerryOwner, Component, (count)>())

/// Declares that Type starts with a matrix, stored in `order` (column_major or row_major):
/// FERRY_MATRIX(Affine, float, 4, 3, row_major) has 4 columns and 3 rows. Element (row, column)
/// arrives as element (row, column) of the shader's.
///
/// If Type has more bytes than the matrix, and its members don't show where, it does not compile.
/// Then add the bytes from one stored column or row to the next:
/// FERRY_MATRIX(Padded3, float, 3, 3, column_major, 16).
#define FERRY_MATRIX(Type, Component, columns, rows, order, ...)                 \
  FERRY_DETAIL_DESCRIBE(                                                         \
      Type,                                                                      \
      ::ferry::detail::declared_matrix<FerryOwner, Component, (columns), (rows), \
                                       FERRY_DETAIL_IS_##order __VA_OPT__(, (__VA_ARGS__))>())

/// Declares that Type holds the bits of one ferry::Scalar: FERRY_SCALAR(Half, f16).
#define FERRY_SCALAR(Type, kind) \
  FERRY_DETAIL_DESCRIBE(Type, ::ferry::detail::declared_scalar<FerryOwner, ::ferry::Scalar::kind>())

#define FERRY_DETAIL_FIELDS(type, ...)                                                          \
  [[maybe_unused]] constexpr auto ferry_fields(::ferry::Tag<FERRY_DETAIL_CONTENTS type>) {      \
    using FerryOwner [[maybe_unused]] = FERRY_DETAIL_CONTENTS type;                             \
    FERRY_DETAIL_ALLOW_OFFSETOF                                                                 \
    return ::ferry::detail::structure(FERRY_DETAIL_TEXT(FERRY_DETAIL_CONTENTS type)             \
                                          FERRY_DETAIL_EXPAND(FERRY_DETAIL_EACH(__VA_ARGS__))); \
    FERRY_DETAIL_RESTORE_WARNINGS                                                               \
  }                                                                                             \
  static_assert(                                                                                \
      ::ferry::detail::closes_its_brackets(FERRY_DETAIL_TEXT(FERRY_DETAIL_CONTENTS type)),      \
      "ferry: put a type that has a comma in parentheses: FERRY_FIELDS((Pair<A, B>), first)");  \
  FERRY_DETAIL_REQUIRE_NAMESPACE

#define FERRY_DETAIL_DESCRIBE(Type, ...)                       \
  [[maybe_unused]] constexpr ::ferry::HostType ferry_describe( \
      ::ferry::Tag<FERRY_DETAIL_BARE(Type)>) {                 \
    using FerryOwner = FERRY_DETAIL_BARE(Type);                \
    return __VA_ARGS__;                                        \
  }                                                            \
  FERRY_DETAIL_REQUIRE_NAMESPACE

// Argument-dependent lookup finds a description only in a namespace. In a class, this declaration
// turns that lookup off, and so hides the better overload in ferry::detail.
#define FERRY_DETAIL_REQUIRE_NAMESPACE                             \
  template <class... FerryProbe>                                   \
  static ::std::false_type ferry_scope(FerryProbe...);             \
  static_assert(                                                   \
      decltype(ferry_scope(::ferry::detail::ScopeProbe{}))::value, \
      "ferry: this description stands inside a class; move it out, to the type's namespace")

namespace ferry::detail {

struct ScopeProbe {};
std::true_type ferry_scope(ScopeProbe);

constexpr bool closes_its_brackets(std::string_view type) {
  return type.find('<') == std::string_view::npos || type.find('>') != std::string_view::npos;
}

template <class Component>
constexpr void require_number() {
  static_assert(host_type<Component>.kind == HostType::Kind::scalar,
                "ferry: a component must be a number, an enum or a FERRY_SCALAR");
}

template <class T, Scalar Kind>
constexpr HostType declared_scalar() {
  static_assert(sizeof(T) == size_of(Kind), "ferry: the type has another size");
  return {.size = sizeof(T), .scalar = Kind};
}

template <class T, class Component, std::uint32_t Count>
constexpr HostType declared_vector() {
  require_number<Component>();
  static_assert(sizeof(T) >= Count * sizeof(Component), "ferry: the type is too small");
  static_assert(!has_leading_member<T, Component, Count>() &&
                    named_components<T, Component, Count>() != Named::elsewhere,
                "ferry: the type does not start with its components in their order; list them with "
                "FERRY_FIELDS");
  return vector_type<T, Component>(Count);
}

template <class T, class Component, std::uint32_t Columns, std::uint32_t Rows, bool RowMajor,
          std::uint32_t Stride = 0>
constexpr HostType declared_matrix() {
  require_number<Component>();
  // NOLINTNEXTLINE(bugprone-branch-clone): the two are equal only in a square matrix
  constexpr std::size_t lines = RowMajor ? Rows : Columns;
  using Stored = StoredMatrix<Component, lines, std::size_t{Columns} * Rows / lines>;
  if constexpr (sizeof(T) < lines * Stored::line_bytes) {
    static_assert(sizeof(T) == 0, "ferry: the type is too small");
  } else if constexpr (has_leading_member<T, Component, std::size_t{Columns} * Rows>()) {
    static_assert(
        sizeof(T) == 0,
        "ferry: the type does not start with its matrix; list the matrix with FERRY_FIELDS");
  } else if constexpr (Stride != 0) {
    static_assert(
        Stride >= Stored::line_bytes && (lines - 1) * Stride + Stored::line_bytes <= sizeof(T),
        "ferry: with this stride in bytes, the columns or rows overlap or do not fit in the type");
    return matrix_type<T, Component>(Columns, Rows, RowMajor, Stride);
  } else {
    constexpr auto stride = static_cast<std::uint32_t>(Stored::template stride_in<T>());
    static_assert(stride != 0,
                  "ferry: the type has more bytes than its matrix, and ferry can't see where; give "
                  "FERRY_MATRIX "
                  "the bytes from one stored column or row to the next, as a sixth argument");
    return matrix_type<T, Component>(Columns, Rows, RowMajor, stride);
  }
  return {};
}

}  // namespace ferry::detail
