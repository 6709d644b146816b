// Finds out at compile time where a vector or matrix type keeps its numbers. Its size alone can't
// tell: 48 bytes are a 3 by 3 matrix with padded columns, and also one with padding at its end.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// offsetof works on structs with base classes in every compiler, but GCC and Clang warn of it.
#if defined(__GNUC__)
#define FERRY_DETAIL_ALLOW_OFFSETOF \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#define FERRY_DETAIL_RESTORE_WARNINGS _Pragma("GCC diagnostic pop")
#else
#define FERRY_DETAIL_ALLOW_OFFSETOF
#define FERRY_DETAIL_RESTORE_WARNINGS
#endif

namespace ferry::detail {

// GLM's types are known by their members, so that ferry need not include GLM.
template <class T>
concept GlmVector = requires(T vector) {
  typename T::length_type;
  typename T::value_type;
  vector.x;
};

template <class T>
concept GlmMatrix = GlmVector<typename T::col_type> && GlmVector<typename T::row_type>;

template <class T>
concept HasY = std::is_member_object_pointer_v<decltype(&T::y)>;
template <class T>
concept HasZ = HasY<T> && std::is_member_object_pointer_v<decltype(&T::z)>;
template <class T>
concept HasW = HasZ<T> && std::is_member_object_pointer_v<decltype(&T::w)>;
template <class T>
concept HasBoolVector = GlmVector<typename T::bool_type>;

/// A derived type may add a `z` or a `w`, so the length is that of GLM's own vector of bools.
template <GlmVector T>
constexpr std::uint32_t glm_length() {
  if constexpr (HasBoolVector<T>) {
    using Own = typename T::bool_type;
    return 1U + HasY<Own> + HasZ<Own> + HasW<Own>;
  } else {
    return 1U + HasY<T> + HasZ<T> + HasW<T>;
  }
}

/// Gives a T an address in a constant expression, without constructing one.
template <class T>
union Unconstructed {
  constexpr Unconstructed() : nothing() {}
  ~Unconstructed() {}  // NOLINT(modernize-use-equals-default): a default one may be deleted

  char nothing;
  T value;
};
template <class T>
inline Unconstructed<T> unconstructed;

template <GlmMatrix T>
consteval bool starts_with_glm_matrix() {
  if constexpr (sizeof(T) == glm_length<typename T::row_type>() * sizeof(typename T::col_type)) {
    return true;
  } else if constexpr (requires { typename T::transpose_type::transpose_type; }) {
    // The transpose's transpose is GLM's own matrix. A base that is virtual can't be cast from.
    using Base = typename T::transpose_type::transpose_type;
    if constexpr (requires(const Base* base) { static_cast<const T*>(base); }) {
      const T* whole = &unconstructed<T>.value;
      return static_cast<const void*>(static_cast<const Base*>(whole)) == whole;
    }
  }
  return false;
}

/// Where a type has the members x, y, z and w, or r, g, b and a.
enum class Named : std::uint8_t { absent, in_order, elsewhere };

// `index` is the member's place in the vector. One past the vector's end does not count.
#define FERRY_DETAIL_NAMED(member, index)                                                       \
  if constexpr ((index) < Count &&                                                              \
                requires { requires std::is_member_object_pointer_v<decltype(&T::member)>; }) { \
    ++found;                                                                                    \
    in_order = in_order && sizeof(T::member) == sizeof(Component) &&                            \
               offsetof(T, member) == (index) * sizeof(Component);                              \
  }

FERRY_DETAIL_ALLOW_OFFSETOF
/// Only a type with all of the first `Count` names of one kind has any.
template <class T, class Component, std::uint32_t Count>
constexpr Named named_components() {
  std::uint32_t found = 0;
  bool in_order = true;
  FERRY_DETAIL_NAMED(x, 0)
  FERRY_DETAIL_NAMED(y, 1)
  FERRY_DETAIL_NAMED(z, 2)
  FERRY_DETAIL_NAMED(w, 3)
  if (found == Count) return in_order ? Named::in_order : Named::elsewhere;
  found = 0;
  in_order = true;
  FERRY_DETAIL_NAMED(r, 0)
  FERRY_DETAIL_NAMED(g, 1)
  FERRY_DETAIL_NAMED(b, 2)
  FERRY_DETAIL_NAMED(a, 3)
  if (found == Count) return in_order ? Named::in_order : Named::elsewhere;
  return Named::absent;
}
FERRY_DETAIL_RESTORE_WARNINGS
#undef FERRY_DETAIL_NAMED

/// Initializes an aggregate's first number or pointer, unless that is a Component.
template <class Component>
struct OtherThan {
  template <class Other>
  requires(std::is_scalar_v<Other> && !std::is_same_v<Other, Component>) operator Other() const;
};

/// Whether something else is seen to come before the `Count` components of a T.
template <class T, class Component, std::size_t Count>
constexpr bool has_leading_member() {
  if constexpr (std::is_aggregate_v<T> && std::is_arithmetic_v<Component>) {
    return sizeof(T) > Count * sizeof(Component) && requires { T{OtherThan<Component>{}}; };
  }
  return std::is_polymorphic_v<T>;
}

template <class... Members>
struct MemberTypes {};

template <class T>
struct BaseOf {
  template <class Base>
  requires(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>) operator Base() const;
};

/// The types of an aggregate's first members: none if it has a base class or more than six.
template <class T>
auto first_members([[maybe_unused]] T& value) {
  if constexpr (!std::is_class_v<T> || !std::is_aggregate_v<T>) {
    return MemberTypes<>{};
  } else if constexpr (
      requires { T{BaseOf<T>{}}; } || requires { T{{}, {}, {}, {}, {}, {}, {}}; }) {
    return MemberTypes<>{};
  } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}}; }) {
    auto& [a, b, c, d, e, f] = value;  // If this fails, give FERRY_MATRIX the stride.
    return MemberTypes<decltype(a), decltype(b), decltype(c), decltype(d)>{};
  } else if constexpr (requires { T{{}, {}, {}, {}, {}}; }) {
    auto& [a, b, c, d, e] = value;  // If this fails, give FERRY_MATRIX the stride.
    return MemberTypes<decltype(a), decltype(b), decltype(c), decltype(d)>{};
  } else if constexpr (requires { T{{}, {}, {}, {}}; }) {
    auto& [a, b, c, d] = value;  // If this fails, give FERRY_MATRIX the stride.
    return MemberTypes<decltype(a), decltype(b), decltype(c), decltype(d)>{};
  } else if constexpr (requires { T{{}, {}, {}}; }) {
    auto& [a, b, c] = value;  // If this fails, give FERRY_MATRIX the stride.
    return MemberTypes<decltype(a), decltype(b), decltype(c)>{};
  } else if constexpr (requires { T{{}, {}}; }) {
    auto& [a, b] = value;  // If this fails, give FERRY_MATRIX the stride.
    return MemberTypes<decltype(a), decltype(b)>{};
  } else if constexpr (requires { T{{}}; }) {
    auto& [a] = value;  // If this fails, give FERRY_MATRIX the stride.
    return MemberTypes<decltype(a)>{};
  } else {
    return MemberTypes<>{};
  }
}

/// A matrix as it is stored: `Lines` columns or rows, each of `Length` components.
template <class Component, std::size_t Lines, std::size_t Length>
class StoredMatrix {
 public:
  static constexpr std::size_t line_bytes = Length * sizeof(Component);

  /// The bytes from one line to the next in a T that starts with the matrix; 0 if T does not tell.
  template <class T>
  static constexpr std::size_t stride_in() {
    if constexpr (sizeof(T) == Lines * line_bytes) {
      return line_bytes;
    } else if constexpr (std::is_array_v<T>) {
      return std::extent_v<T> == Lines ? stride_of<std::remove_extent_t<T>>() : 0;
    } else if constexpr (GlmMatrix<T>) {
      const bool is_it = starts_with_glm_matrix<T>() && glm_length<typename T::row_type>() == Lines;
      return is_it ? stride_of<typename T::col_type>() : 0;
    } else if constexpr (stride_of_subscript<T>() != 0) {
      return stride_of_subscript<T>();
    } else {
      return stride_of_members<T>(decltype(first_members(std::declval<T&>())){});
    }
  }

 private:
  template <class Line>
  static constexpr std::size_t stride_of() {
    const bool holds_line =
        sizeof(Line) >= line_bytes && !has_leading_member<Line, Component, Length>();
    return holds_line ? sizeof(Line) : 0;
  }

  /// For a class that is nothing but the lines to which its operator[] refers.
  template <class T>
  static constexpr std::size_t stride_of_subscript() {
    if constexpr (requires(T & matrix) { &matrix[0]; }) {
      using Line = std::remove_cvref_t<decltype(std::declval<T&>()[0])>;
      if (sizeof(T) == Lines * sizeof(Line)) return stride_of<Line>();
    }
    return 0;
  }

  template <class T>
  static constexpr std::size_t stride_of_members(MemberTypes<>) {
    return 0;
  }

  template <class T, class First, class... Others>
  static constexpr std::size_t stride_of_members(MemberTypes<First, Others...>) {
    constexpr std::array alike{true, std::is_same_v<First, Others>..., false};
    std::size_t count = 0;
    while (alike[count]) ++count;
    if (count < Lines || sizeof(First) >= Lines * line_bytes) return stride_in<First>();
    // An alignas on a member would move it, and would show in the alignment of T.
    return sizeof(First) % alignof(T) == 0 ? stride_of<First>() : 0;
  }
};

}  // namespace ferry::detail
