#include "shader/generator/prelude.hpp"

namespace ferry::tool::shader {

const std::string_view prelude = R"(#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#if __has_include(<ferry/layout/describe.hpp>)
#include <ferry/layout/describe.hpp>
#endif

#ifndef FERRY_GENERATED_TYPES
#define FERRY_GENERATED_TYPES
namespace ferry::generated {

/// A 16-bit float. An integer could be meant as its value or as its bits, so none converts to it.
struct Half {
  std::uint16_t bits;

  Half() = default;
  /// Rounds to the nearest, and a tie to even.
  template <std::floating_point Float>
  constexpr Half(Float number) : bits{} {
    constexpr std::uint64_t one = 1;
    const auto wide = std::bit_cast<std::uint64_t>(static_cast<double>(number));
    const std::uint64_t fraction = wide & ((one << 52) - 1);
    const int exponent = static_cast<int>(wide >> 52 & 0x7ff) - 1023;
    std::uint64_t rounded = 0;
    if (exponent > 15) {
      rounded = exponent == 1024 && fraction != 0 ? 0x7e00 : 0x7c00;  // NaN or infinity
    } else if (exponent >= -25) {
      const std::uint64_t digits = one << 52 | fraction;
      const int dropped = exponent < -14 ? 28 - exponent : 42;
      rounded = (digits + (one << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
      if (exponent > -14) rounded += static_cast<std::uint64_t>(exponent + 14) << 10;
    }
    bits = static_cast<std::uint16_t>((wide >> 48 & 0x8000) | rounded);
  }
  static constexpr Half from_bits(std::uint16_t pattern) {
    return std::bit_cast<Half>(pattern);
  }

  bool operator==(const Half&) const = default;
};

/// The length of another library's vector. One with members x, y, z and w may end in padding.
template <class Other>
constexpr std::size_t length_of() {
  if constexpr (requires { requires !std::is_same_v<Other, typename Other::bool_type>; }) {
    return length_of<typename Other::bool_type>();  // GLM's, to which a derived type adds nothing
  } else if constexpr (requires(Other v) { v.x; v.y; }) {
    return requires(Other v) { v.z; } ? (requires(Other v) { v.w; } ? 4 : 3) : 2;
  } else if constexpr (requires { typename Other::col_type; typename Other::row_type; }) {
    return length_of<typename Other::row_type>();  // the columns of a GLM matrix
  } else {
    return sizeof(Other) / sizeof(std::declval<const Other&>()[0]);
  }
}

/// Made from N numbers, or from another library's vector of as many.
template <class T, int N>
struct Vector {
  T numbers[std::size_t{N}];

  Vector() = default;
  template <class... Parts>
    requires(sizeof...(Parts) == N)
  constexpr Vector(Parts... parts) : numbers{static_cast<T>(parts)...} {}
  template <class Other>
    requires requires(const Other& other) { T{other[0]}; requires length_of<Other>() == N; }
  constexpr Vector(const Other& other) : numbers{} {
    for (unsigned char i = 0; i < N; ++i) numbers[i] = other[i];
    if constexpr (N == 4 && requires { T{other.x}; T{other.y}; T{other.z}; T{other.w}; }) {
      *this = {other.x, other.y, other.z, other.w};  // a quaternion may store w first
    }
  }

  constexpr T& operator[](std::size_t i) { return numbers[i]; }
  constexpr const T& operator[](std::size_t i) const { return numbers[i]; }
  constexpr T* begin() { return numbers; }
  constexpr T* end() { return numbers + N; }
  constexpr const T* begin() const { return numbers; }
  constexpr const T* end() const { return numbers + N; }
  bool operator==(const Vector&) const = default;
};

/// Stored column after column, or row after row, Stride bytes apart. Made from anything that is
/// indexed [column][row], as GLM's matrices are.
template <class T, int Columns, int Rows, std::size_t Stride, bool RowMajor = false>
struct Matrix {
  static constexpr std::size_t index(std::size_t row, std::size_t column) {
    return RowMajor ? row * (Stride / sizeof(T)) + column : column * (Stride / sizeof(T)) + row;
  }
  T numbers[((RowMajor ? Rows : Columns) - 1) * (Stride / sizeof(T)) + (RowMajor ? Columns : Rows)];

  Matrix() = default;
  template <class Other>
    requires requires(const Other& other) {
      T{other[0][0]};
      requires length_of<Other>() == Columns;
      requires length_of<std::remove_cvref_t<decltype(other[0])>>() == Rows;
    }
  constexpr Matrix(const Other& other) : numbers{} {
    for (unsigned char column = 0; column < Columns; ++column) {
      for (unsigned char row = 0; row < Rows; ++row) (*this)(row, column) = other[column][row];
    }
  }

  constexpr T& operator()(std::size_t row, std::size_t column) { return numbers[index(row, column)]; }
  constexpr const T& operator()(std::size_t row, std::size_t column) const {
    return numbers[index(row, column)];
  }
};

/// A value that takes Size bytes.
template <class T, std::size_t Size>
struct Padded {
  T value;
  std::byte padding[Size - sizeof(T)] = {};
};

/// N values, Stride bytes apart. The last has no padding, since the next member may lie there.
template <class T, std::size_t N, std::size_t Stride>
struct Strided {
  struct {
    T value;
    std::byte padding[Stride - sizeof(T)];
  } others[N - 1];
  T last;

  Strided() = default;
  constexpr Strided(const std::array<T, N>& values) : others{}, last{} {
    for (std::size_t i = 0; i < N; ++i) (*this)[i] = values[i];
  }

  static constexpr std::size_t size() { return N; }
  constexpr T& operator[](std::size_t i) { return i == N - 1 ? last : others[i].value; }
  constexpr const T& operator[](std::size_t i) const { return i == N - 1 ? last : others[i].value; }
};

#ifdef FERRY_FIELDS
FERRY_SCALAR(Half, f16);

template <class T, int N>
constexpr HostType ferry_describe(Tag<Vector<T, N>>) {
  return detail::vector_type<Vector<T, N>, T>(N);
}

template <class T, int Columns, int Rows, std::size_t Stride, bool RowMajor>
constexpr HostType ferry_describe(Tag<Matrix<T, Columns, Rows, Stride, RowMajor>>) {
  HostType type =
      detail::matrix_type<Matrix<T, Columns, Rows, Stride, RowMajor>, T>(Columns, Rows, RowMajor);
  type.stride = Stride;
  return type;
}

template <class T, std::size_t Size>
constexpr HostType ferry_describe(Tag<Padded<T, Size>>) {
  HostType type = host_type<T>;
  type.size = Size;
  return type;
}

template <class T, std::size_t N, std::size_t Stride>
constexpr HostType ferry_describe(Tag<Strided<T, N, Stride>>) {
  HostType type = host_type<std::array<Padded<T, Stride>, N>>;
  type.size = sizeof(Strided<T, N, Stride>);
  return type;
}
#endif

}  // namespace ferry::generated
#endif
)";

}  // namespace ferry::tool::shader
