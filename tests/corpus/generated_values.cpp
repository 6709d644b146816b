#include "corpus/generated_values.hpp"

#include <algorithm>
#include <cstring>

namespace ferry::test {
namespace {

using Kind = ShaderType::Kind;

class Generator {
 public:
  explicit Generator(std::minstd_rand& random) : random_(random) {}

  std::vector<std::byte> run(const ShaderType& block) && {
    fill(block, 0);
    bytes_.resize(bytes_.size() / 16 * 16 + 16);
    return std::move(bytes_);
  }

 private:
  void fill(const ShaderType& type, std::size_t at) {
    constexpr std::uint32_t runtime_length = 64;
    if (type.kind == Kind::array) {
      for (std::uint32_t i = 0; i < (type.count == 0 ? runtime_length : type.count); ++i)
        fill(type.element(), at + std::size_t{i} * type.stride);
    } else if (type.kind == Kind::structure) {
      for (const ShaderMember& member : type.members) fill(member.type, at + member.offset);
    } else {
      fill_numbers(type, at);
    }
  }

  void fill_numbers(const ShaderType& type, std::size_t at) {
    for (std::size_t column = 0; column < type.columns; ++column) {
      for (std::size_t row = 0; row < type.rows; ++row) {
        const auto [major, minor] =
            type.row_major ? std::pair(row, column) : std::pair(column, row);
        const double share = static_cast<double>(random_() % 1024) / 1024;
        const double number = type.kind == Kind::matrix
                                  ? (row == column ? 0.8 : -0.15) + 0.3 * share
                                  : 0.1 + 0.8 * share;
        write(type.scalar, number, at + major * type.stride + minor * size_of(type.scalar));
      }
    }
  }

  void write(Scalar scalar, double number, std::size_t at) {
    const auto narrow = static_cast<float>(number);
    // 0 or 1: a switch with no case for a larger number may leave its outputs undefined.
    const std::uint64_t whole = number < 0.5 ? 0 : 1;
    const void* from = &whole;
    if (scalar == Scalar::f32) from = &narrow;
    if (scalar == Scalar::f64) from = &number;
    bytes_.resize(std::max(bytes_.size(), at + size_of(scalar)));
    std::memcpy(&bytes_[at], from, size_of(scalar));
  }

  std::minstd_rand& random_;
  std::vector<std::byte> bytes_;
};

}  // namespace

std::vector<std::byte> generate(const ShaderType& block, std::minstd_rand& random) {
  return Generator(random).run(block);
}

const HostType& Mirror::of(const ShaderType& type) {
  HostType& host = types_.emplace_back();
  if (type.kind == Kind::structure) {
    std::vector<HostField>& fields = fields_.emplace_back();
    for (const ShaderMember& member : type.members) {
      const std::string_view name = member.names.empty() ? std::string_view() : member.names[0];
      fields.push_back({name, name, host.size, &of(member.type)});
      host.size += fields.back().type->size;
    }
    host.kind = HostType::Kind::structure;
    host.fields = fields;
  } else if (type.kind == Kind::scalar) {
    host = {.size = size_of(type.scalar), .scalar = type.scalar};
  } else {
    // A plain array of numbers fills a vector or a matrix.
    const bool is_array = type.kind == Kind::array;
    host.kind = HostType::Kind::array;
    host.element = is_array ? &of(type.element()) : &of({.scalar = type.scalar});
    host.count = is_array ? type.count : type.rows * type.columns;
    host.size = host.count * host.element->size;
  }
  return host;
}

}  // namespace ferry::test
