#include <ferry/layout/dump.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "message.hpp"

namespace ferry {
namespace {

using Kind = ShaderType::Kind;

constexpr std::uint32_t most_lines = 1024;

template <class T>
T load(const std::byte* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <std::integral T>
std::string spell(T number) {
  return std::to_string(number);
}

/// The shortest text that reads back as the same number. std::to_chars would give it, but macOS has
/// that for floats only from 13.4.
template <std::floating_point T>
std::string spell(T number) {
  std::array<char, 512> letters{};
  const auto print = [&](const char* format, int decimals) {
    std::snprintf(letters.data(), letters.size(), format, decimals, static_cast<double>(number));
    return std::string(letters.data());
  };
  const auto reads_back = [&](const std::string& digits) {
    if constexpr (std::is_same_v<T, float>)
      return std::strtof(digits.c_str(), nullptr) == number;
    else
      return std::strtod(digits.c_str(), nullptr) == number;
  };
  if (!std::isfinite(number))
    return text(std::signbit(number) ? "-" : "", std::isnan(number) ? "nan" : "inf");
  int decimals = 0;
  while (decimals + 1 < std::numeric_limits<T>::max_digits10 &&
         !reads_back(print("%.*e", decimals)))
    ++decimals;
  const std::string scientific = print("%.*e", decimals);
  const auto exponent =
      static_cast<int>(std::strtol(&scientific[scientific.rfind('e') + 1], nullptr, 10));
  std::string shortest = print("%.*f", std::max(decimals - exponent, 0));
  if (scientific.size() < shortest.size()) shortest = scientific;
  // The host's locale may have another decimal point, and commas separate a vector's components.
  const std::size_t point = shortest.find_first_not_of("0123456789e+-");
  if (point != std::string::npos)
    shortest.replace(point, shortest.find_first_of("0123456789", point) - point, ".");
  return shortest;
}

float from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  float magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    using Float = std::numeric_limits<float>;
    magnitude = fraction == 0 ? Float::infinity() : Float::quiet_NaN();
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::string spell(Scalar scalar, const std::byte* bytes) {
  switch (scalar) {
    case Scalar::i8:
      return spell(load<std::int8_t>(bytes));
    case Scalar::i16:
      return spell(load<std::int16_t>(bytes));
    case Scalar::i32:
      return spell(load<std::int32_t>(bytes));
    case Scalar::i64:
      return spell(load<std::int64_t>(bytes));
    case Scalar::f16:
      return spell(from_half(load<std::uint16_t>(bytes)));
    case Scalar::f32:
      return spell(load<float>(bytes));
    case Scalar::f64:
      return spell(load<double>(bytes));
    default:
      std::uint64_t value = 0;
      std::memcpy(&value, bytes, size_of(scalar));
      return spell(value);
  }
}

std::string spell_vector(const ShaderType& type, const std::byte* first, std::size_t step) {
  std::string numbers;
  for (std::uint32_t row = 0; row < type.rows; ++row) {
    numbers += text(row == 0 ? "" : ", ", spell(type.scalar, first + row * step));
  }
  return type.kind == Kind::scalar ? numbers : text("(", numbers, ")");
}

std::string spell_value(const ShaderType& type, const std::byte* bytes) {
  const std::size_t scalar = size_of(type.scalar);
  if (type.kind != Kind::matrix) return spell_vector(type, bytes, scalar);
  std::string columns;
  for (std::uint32_t column = 0; column < type.columns; ++column) {
    columns += text(column == 0 ? "" : ", ",
                    type.row_major
                        ? spell_vector(type, bytes + column * scalar, type.stride)
                        : spell_vector(type, bytes + std::size_t{column} * type.stride, scalar));
  }
  return text("(", columns, ")");
}

class Dumper {
 public:
  explicit Dumper(std::span<const std::byte> bytes) : bytes_(bytes) {}

  /// Returns false once the bytes or the lines have run out.
  bool add(const ShaderType& type, std::size_t offset, const std::string& path) {
    if (type.kind == Kind::structure) {
      for (std::size_t i = 0; i < type.members.size(); ++i) {
        const ShaderMember& member = type.members[i];
        const std::string name = member.names.empty() ? text("#", i) : member.names.front();
        if (!add(member.type, offset + member.offset, text(path, path.empty() ? "" : ".", name)))
          return false;
      }
      return !type.members.empty();
    }
    if (type.kind == Kind::array) {
      for (std::size_t i = 0; type.count == 0 || i < type.count; ++i) {
        if (!add(type.element(), offset + i * type.stride, text(path, "[", i, "]"))) return false;
      }
      return true;
    }
    if (offset + type.size() > bytes_.size()) return false;
    if (line_count_++ == most_lines) {
      lines += "and more\n";
      return false;
    }
    const std::string place = text(offset);
    lines.append(place.size() < 5 ? 5 - place.size() : 0, ' ');
    lines += text(place, " ", to_string(type), " ", path, " = ", spell_value(type, &bytes_[offset]),
                  "\n");
    return true;
  }

  std::string lines;

 private:
  std::span<const std::byte> bytes_;
  std::uint32_t line_count_ = 0;
};

}  // namespace

std::string dump(const ShaderType& block, std::span<const std::byte> bytes) {
  Dumper dumper(bytes);
  dumper.add(block, 0, "");
  return std::move(dumper.lines);
}

}  // namespace ferry
