// Describes your types to ferry. Numbers, bool, enums, C arrays, std::array, std::span, std::vector
// and GLM's vectors, matrices and quaternions need no description.
//
// Write each macro after the type, in the type's own namespace (or in namespace ferry), before the
// type is used in another description.
#pragma once

#include <ferry/layout/host_type.hpp>

#include <cstddef>

/// Lists the members of a struct that shaders may read, up to 256:
///
///     struct Object { glm::mat4 model; glm::vec3 colour; bool lit; };
///     FERRY_FIELDS(Object, model, (colour, "tint"), lit);
///
/// Each fills the shader's member of the same name, or of the name beside it in parentheses. Those
/// that a shader lacks are ignored. Where SPIR-V has no names, the list must hold exactly the
/// block's members, in the block's order.
#define FERRY_FIELDS(Type, ...)                                                                   \
  FERRY_DETAIL_ALLOW_OFFSETOF                                                                     \
  [[maybe_unused]] constexpr auto ferry_fields(::ferry::Tag<Type>) {                              \
    using FerryOwner = Type;                                                                      \
    return ::ferry::detail::structure(#Type FERRY_DETAIL_EXPAND(FERRY_DETAIL_EACH(__VA_ARGS__))); \
  }                                                                                               \
  FERRY_DETAIL_RESTORE_WARNINGS                                                                   \
  static_assert(true)

/// Declares that Type starts with `count` components in a row: FERRY_VECTOR(Vec3, float, 3).
#define FERRY_VECTOR(Type, Component, count)                                        \
  [[maybe_unused]] constexpr ::ferry::HostType ferry_describe(::ferry::Tag<Type>) { \
    return ::ferry::detail::vector_type<Type, Component>(count);                    \
  }                                                                                 \
  static_assert(sizeof(Type) >= (count) * sizeof(Component), "ferry: the type is too small")

/// Declares that Type is a matrix and nothing else, stored in `order` (column_major or row_major):
/// FERRY_MATRIX(Affine, float, 4, 3, row_major) has 4 columns and 3 rows. Each stored column or row
/// may end in padding. Element (row, column) arrives as element (row, column) of the shader's.
#define FERRY_MATRIX(Type, Component, columns, rows, order)                                       \
  [[maybe_unused]] constexpr ::ferry::HostType ferry_describe(::ferry::Tag<Type>) {               \
    return ::ferry::detail::matrix_type<Type, Component>(columns, rows, FERRY_DETAIL_IS_##order); \
  }                                                                                               \
  static_assert(sizeof(Type) >= (columns) * (rows) * sizeof(Component),                           \
                "ferry: the type is too small")

/// Declares that Type holds the bits of one ferry::Scalar: FERRY_SCALAR(Half, f16).
#define FERRY_SCALAR(Type, kind)                                                    \
  [[maybe_unused]] constexpr ::ferry::HostType ferry_describe(::ferry::Tag<Type>) { \
    return {.size = sizeof(Type), .scalar = ::ferry::Scalar::kind};                 \
  }                                                                                 \
  static_assert(sizeof(Type) == ::ferry::size_of(::ferry::Scalar::kind),            \
                "ferry: the type has another size")

#define FERRY_DETAIL_IS_row_major true
#define FERRY_DETAIL_IS_column_major false

// The preprocessor has no loops: each rescan that EXPAND causes takes one more member off the list.
#define FERRY_DETAIL_EXPAND(...) \
  FERRY_DETAIL_X64(FERRY_DETAIL_X64(FERRY_DETAIL_X64(FERRY_DETAIL_X64(__VA_ARGS__))))
#define FERRY_DETAIL_X64(...) \
  FERRY_DETAIL_X16(FERRY_DETAIL_X16(FERRY_DETAIL_X16(FERRY_DETAIL_X16(__VA_ARGS__))))
#define FERRY_DETAIL_X16(...) \
  FERRY_DETAIL_X4(FERRY_DETAIL_X4(FERRY_DETAIL_X4(FERRY_DETAIL_X4(__VA_ARGS__))))
#define FERRY_DETAIL_X4(...) FERRY_DETAIL_X1(FERRY_DETAIL_X1(FERRY_DETAIL_X1(__VA_ARGS__)))
#define FERRY_DETAIL_X1(...) __VA_ARGS__
#define FERRY_DETAIL_EACH(...) __VA_OPT__(FERRY_DETAIL_FIRST(__VA_ARGS__, ))
#define FERRY_DETAIL_FIRST(first, ...) \
  , FERRY_DETAIL_FIELD(first) __VA_OPT__(FERRY_DETAIL_AGAIN FERRY_DETAIL_CALL(__VA_ARGS__))
#define FERRY_DETAIL_AGAIN() FERRY_DETAIL_FIRST
#define FERRY_DETAIL_CALL ()

// A member is `name` or `(name, "shader name")`. Only the second calls RENAMED, whose comma shifts
// the arguments of SECOND.
#define FERRY_DETAIL_FIELD(member) \
  FERRY_DETAIL_SECOND(FERRY_DETAIL_RENAMED member, FERRY_DETAIL_MAKE(member, #member), )
#define FERRY_DETAIL_RENAMED(member, shader_name) , FERRY_DETAIL_MAKE(member, shader_name)
#define FERRY_DETAIL_SECOND(...) FERRY_DETAIL_SECOND_OF(__VA_ARGS__)
#define FERRY_DETAIL_SECOND_OF(first, second, ...) second
#define FERRY_DETAIL_MAKE(member, shader_name)                            \
  (::ferry::HostField{#member, shader_name, offsetof(FerryOwner, member), \
                      &::ferry::host_type<decltype(FerryOwner::member)>})

// offsetof works on structs with base classes in every compiler, but GCC and Clang warn of it.
#if defined(__GNUC__)
#define FERRY_DETAIL_ALLOW_OFFSETOF \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#define FERRY_DETAIL_RESTORE_WARNINGS _Pragma("GCC diagnostic pop")
#else
#define FERRY_DETAIL_ALLOW_OFFSETOF
#define FERRY_DETAIL_RESTORE_WARNINGS
#endif
