#include "random/spelled.hpp"

#include <ferry/layout/shader_type.hpp>

#include <algorithm>
#include <cstring>
#include <functional>

namespace ferry::test {
namespace {

using Kind = HostType::Kind;
using Visit = std::function<void(std::size_t offset, std::size_t size, std::uint64_t bits)>;

/// Visits each number, and returns where the value's bytes end.
std::size_t visit_numbers(const HostType& type, const RandomValue& value, const std::string& path,
                          std::size_t offset, const Visit& visit) {
  const auto at = [](const std::string& start, std::uint32_t index) {
    return start + "[" + std::to_string(index) + "]";
  };
  if (type.kind == Kind::scalar) visit(offset, size_of(type.scalar), value.numbers.at(path));
  std::size_t end = offset + type.size;
  for (const HostField& field : type.fields) {
    const std::string member = path + "." + std::string(field.shader_name);
    end = std::max(end, visit_numbers(*field.type, value, member, offset + field.offset, visit));
  }
  const std::uint32_t count = type.kind == Kind::sequence ? value.length : type.count;
  for (std::uint32_t i = 0; i < count; ++i) {
    const HostType& element = *type.element;
    if (type.kind != Kind::matrix)
      end = std::max(end,
                     visit_numbers(element, value, at(path, i), offset + i * element.size, visit));
    for (std::uint32_t row = 0; row < type.rows; ++row) {
      const std::size_t within = type.row_major ? row * type.stride + i * element.size
                                                : i * type.stride + row * element.size;
      visit_numbers(element, value, at(at(path, i), row), offset + within, visit);
    }
  }
  return end;
}

}  // namespace

Type spelled_type(const HostType& host) {
  if (host.kind == Kind::scalar) return {to_string(host.scalar)};
  if (host.kind == Kind::array || host.kind == Kind::sequence)
    return spelled_type(*host.element).array(host.count, host.element->size);
  if (host.kind != Kind::structure) {
    const bool is_matrix = host.kind == Kind::matrix;
    return {to_string(
        ShaderType{.kind = is_matrix ? ShaderType::Kind::matrix : ShaderType::Kind::vector,
                   .scalar = host.element->scalar,
                   .rows = is_matrix ? host.rows : host.count,
                   .columns = is_matrix ? host.count : 1})};
  }
  std::vector<TypeMember> members;
  for (const HostField& field : host.fields) {
    members.push_back({std::string(field.shader_name), spelled_type(*field.type),
                       field.type->kind == Kind::sequence ? host.size : field.offset});
  }
  return {host.name, members, host.size};
}

std::vector<std::byte> bytes_as(const HostType& type, const RandomValue& value,
                                const std::string& path) {
  const std::size_t end = visit_numbers(type, value, path, 0, [](auto...) {});
  std::vector bytes(end, std::byte{0xA5});
  visit_numbers(type, value, path, 0,
                [&](std::size_t offset, std::size_t size, std::uint64_t bits) {
                  std::memcpy(&bytes[offset], &bits, size);
                });
  return bytes;
}

std::vector<std::byte> numbers_as(const HostType& type, const RandomValue& value,
                                  const std::string& path) {
  std::vector<std::byte> bytes;
  visit_numbers(type, value, path, 0, [&](std::size_t, std::size_t size, std::uint64_t bits) {
    bytes.resize(bytes.size() + size);
    std::memcpy(&bytes[bytes.size() - size], &bits, size);
  });
  return bytes;
}

}  // namespace ferry::test
