#include "random/random_value.hpp"

#include <cstring>

#include "random/random_type.hpp"

namespace ferry::test {
namespace {

using Kind = HostType::Kind;

std::vector<std::byte> garbage(Dice& dice, std::size_t size) {
  std::vector<std::byte> bytes(size);
  for (std::byte& each : bytes) each = static_cast<std::byte>(dice.between(1, 255));
  return bytes;
}

std::uint64_t number(Dice& dice, Scalar scalar) {
  using enum Scalar;
  const std::uint64_t bits = dice.bits();
  if (scalar == boolean) return bits & 1;
  const std::uint32_t width = 8 * size_of(scalar);
  if (scalar == i8 || scalar == i16 || scalar == i32) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> (64 - width));
  }
  const std::uint64_t low = bits >> (64 - width);
  if (scalar != f16 && scalar != f32 && scalar != f64) return low;
  // An exponent that starts with 01 or 10 is neither all zeros nor all ones.
  const std::uint64_t exponent_start = dice.between(1, 2);
  return (low & ~(std::uint64_t{3} << (width - 3))) | exponent_start << (width - 3);
}

std::string indexed(const std::string& path, std::uint32_t index) {
  return path + "[" + std::to_string(index) + "]";
}

}  // namespace

RandomValue::RandomValue(Dice& dice, const HostType& type) : bytes(garbage(dice, type.size)) {
  fill(dice, type, bytes.data(), "");
}

void RandomValue::fill(Dice& dice, const HostType& type, std::byte* at, const std::string& path) {
  if (type.kind == Kind::scalar) {
    const std::uint64_t bits = numbers[path] = number(dice, type.scalar);
    std::memcpy(at, &bits, size_of(type.scalar));
  } else if (type.kind == Kind::structure) {
    for (const HostField& field : type.fields) {
      fill(dice, *field.type, at + field.offset, path + "." + std::string(field.shader_name));
    }
  } else if (type.kind == Kind::matrix) {
    const std::uint32_t column_step = type.row_major ? type.element->size : type.stride;
    const std::uint32_t row_step = type.row_major ? type.stride : type.element->size;
    for (std::uint32_t column = 0; column < type.count; ++column) {
      for (std::uint32_t row = 0; row < type.rows; ++row) {
        fill(dice, *type.element, at + column * column_step + row * row_step,
             indexed(indexed(path, column), row));
      }
    }
  } else {
    std::uint32_t count = type.count;
    if (type.kind == Kind::sequence) {
      count = length = dice.between(0, longest_sequence);
      elements_ = garbage(dice, count * type.element->size);
      const Items items{elements_.data(), count};
      std::memcpy(at, &items, sizeof items);
      at = elements_.data();
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      fill(dice, *type.element, at + i * type.element->size, indexed(path, i));
    }
  }
}

}  // namespace ferry::test
