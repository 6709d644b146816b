// What reading and merging both do with a structure's members.
#pragma once

#include <ferry/layout/shader_type.hpp>

#include <optional>
#include <span>

namespace ferry {

/// Adds `name` unless it is empty or already there.
void add_name(std::vector<std::string>& names, const std::string& name);

/// For messages: the first name in quotes, or else the number.
[[nodiscard]] std::string label(std::span<const std::string> names, std::uint32_t number);
/// For messages: "vec3 'tint' at offset 64".
[[nodiscard]] std::string describe(const ShaderMember& member);

void sort_by_offset(std::vector<ShaderMember>& members);
/// Zeroes the ranks of sorted members that were declared in that order, so that one order has one
/// set of ranks.
void drop_rising_ranks(std::span<ShaderMember> members);

/// Describes the first two of some sorted members that share a byte.
[[nodiscard]] std::optional<std::string> first_overlap(std::span<const ShaderMember> members);

/// Whether `test` holds for `type` or for anything inside it.
[[nodiscard]] bool any_part(const ShaderType& type, bool (*test)(const ShaderType&));

[[nodiscard]] bool is_runtime_array(const ShaderType& type);
[[nodiscard]] bool ends_in_runtime_array(const ShaderType& block);

/// Whether it is made of numbers of that many bits.
template <std::uint32_t Bits>
[[nodiscard]] bool has_width(const ShaderType& type) {
  return size_of(type.scalar) * 8 == Bits;
}

/// What a block's offset in a storage buffer must be a multiple of, to keep its members aligned.
[[nodiscard]] std::uint32_t storage_alignment(const ShaderType& block);

}  // namespace ferry
