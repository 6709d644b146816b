// The arithmetic of each Packing, which lay_out() and the exact-layout check share.
#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/layout/packing.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ferry {

/// The enumerator's name, such as "std140".
constexpr std::string_view to_string(Packing packing) {
  constexpr std::string_view names[]{"std140",       "std430",       "scalar",
                                     "wgsl_uniform", "wgsl_storage", "wgsl_storage_vectors"};
  return names[static_cast<std::size_t>(packing)];
}

/// Whether it aligns arrays and structs to 16 bytes, as uniform blocks need.
constexpr bool is_for_uniforms(Packing packing) {
  return packing == Packing::std140 || packing == Packing::wgsl_uniform;
}

/// The room that a type takes in a block.
struct Footprint {
  std::uint32_t alignment = 1;
  /// From its start to where the next member may start. A runtime array takes none.
  std::uint64_t size = 0;
  /// Between an array's elements or a matrix's columns.
  std::uint64_t stride = 0;
};

/// The footprint of what lay_out() makes of `host`, be it a block or a part of one.
constexpr Footprint footprint(const HostType& host, Packing packing);

namespace detail {

constexpr std::uint64_t round_up(std::uint64_t bytes, std::uint32_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

/// What a C++ number becomes in a block.
constexpr Scalar widened(Scalar scalar) {
  if (scalar == Scalar::i8 || scalar == Scalar::i16) return Scalar::i32;
  return size_of(scalar) < 4 && scalar != Scalar::f16 ? Scalar::u32 : scalar;
}

/// The member that is component `index` of a struct whose members are the first two, three or four
/// of x, y, z, w or of r, g, b, a, in any order. Null for any other type.
constexpr const HostField* named_component(const HostType& host, std::size_t index) {
  const std::size_t count = host.fields.size();
  if (count < 2 || count > 4) return nullptr;
  for (const std::string_view letters : {"xyzw", "rgba"}) {
    const auto member = [&](std::size_t letter) {
      return std::ranges::find(host.fields, letters.substr(letter, 1), &HostField::shader_name);
    };
    std::size_t found = 0;
    while (found < count && member(found) != host.fields.end()) ++found;
    if (found == count) return &*member(index);
  }
  return nullptr;
}

/// The vector that such a struct stands for, if its members are numbers of one type.
constexpr std::optional<HostType> as_vector(const HostType& host) {
  const HostField* first = named_component(host, 0);
  if (first == nullptr) return std::nullopt;
  for (const HostField& field : host.fields) {
    if (field.type->kind != HostType::Kind::scalar || field.type->scalar != first->type->scalar)
      return std::nullopt;
  }
  return HostType{.kind = HostType::Kind::vector,
                  .size = host.size,
                  .count = static_cast<std::uint32_t>(host.fields.size()),
                  .element = first->type};
}

/// The same, but only under the packing that lays such a struct out as a vector.
constexpr std::optional<HostType> as_vector(const HostType& host, Packing packing) {
  return packing == Packing::wgsl_storage_vectors ? as_vector(host) : std::nullopt;
}

constexpr Footprint vector_footprint(Scalar component, std::uint32_t count, Packing packing) {
  const std::uint32_t size = size_of(widened(component));
  const std::uint32_t aligned_count = count == 3 ? 4 : count;
  return {packing == Packing::scalar ? size : size * aligned_count, std::uint64_t{size} * count};
}

constexpr Footprint array_footprint(const Footprint& element, std::uint32_t count, bool pads_to_16,
                                    Packing packing) {
  const std::uint32_t alignment = std::max<std::uint32_t>(element.alignment, pads_to_16 ? 16U : 1U);
  const std::uint64_t stride = round_up(element.size, alignment);
  const std::uint64_t last = packing == Packing::scalar ? element.size : stride;
  return {alignment, count == 0 ? 0 : stride * (count - 1) + last, stride};
}

/// Places the members of a struct, one after another.
class MemberPlacer {
 public:
  explicit constexpr MemberPlacer(Packing packing)
      : packing_(packing), alignment_(is_for_uniforms(packing) ? 16 : 1) {}

  /// Returns the member's offset.
  constexpr std::uint64_t place(const HostType& type) {
    const Footprint member = footprint(type, packing_);
    const std::uint64_t offset = round_up(end_, member.alignment);
    end_ = offset + member.size;
    alignment_ = std::max<std::uint32_t>(alignment_, member.alignment);
    return offset;
  }

  [[nodiscard]] constexpr Footprint whole() const {
    return {alignment_, packing_ == Packing::scalar ? end_ : round_up(end_, alignment_)};
  }

 private:
  Packing packing_;
  std::uint32_t alignment_;
  std::uint64_t end_ = 0;
};

/// Why no block can hold `host` itself, whatever its parts are; empty if one can. `ends_block` says
/// that it is the whole block or its last member.
constexpr std::string_view why_unsupported(const HostType& host, Packing packing, bool ends_block) {
  const bool wgsl = packing >= Packing::wgsl_uniform;
  const auto is_side = [](std::uint32_t count) { return count >= 2 && count <= 4; };
  switch (host.kind) {
    case HostType::Kind::scalar:
      return wgsl && size_of(host.scalar) == 8 ? "WGSL has no 64-bit numbers" : "";
    case HostType::Kind::vector:
      return host.count == 1 || is_side(host.count) ? "" : "a vector has 1 to 4 components";
    case HostType::Kind::matrix: {
      const Scalar scalar = host.element->scalar;
      if (wgsl && scalar != Scalar::f32 && scalar != Scalar::f16) {
        return "a matrix in WGSL holds f32 or f16";
      }
      return is_side(host.count) && is_side(host.rows) ? ""
                                                       : "a matrix has 2 to 4 columns and rows";
    }
    case HostType::Kind::array:
      return host.count == 0 ? "an array needs an element" : "";
    case HostType::Kind::sequence:
      if (!ends_block) return "only a block's last member can be a runtime array";
      return packing == Packing::wgsl_uniform ? "a uniform block in WGSL has no runtime array" : "";
    case HostType::Kind::structure:
      return host.fields.empty() ? "a struct needs a member" : "";
    default:
      return "it is not a value";
  }
}

}  // namespace detail

constexpr Footprint footprint(const HostType& host, Packing packing) {
  switch (host.kind) {
    case HostType::Kind::scalar:
      return detail::vector_footprint(host.scalar, 1, packing);
    case HostType::Kind::vector:
      return detail::vector_footprint(host.element->scalar, host.count, packing);
    case HostType::Kind::matrix:
      return detail::array_footprint(
          detail::vector_footprint(host.element->scalar, host.rows, packing), host.count,
          packing == Packing::std140, packing);
    case HostType::Kind::array:
    case HostType::Kind::sequence:
      return detail::array_footprint(footprint(*host.element, packing), host.count,
                                     is_for_uniforms(packing), packing);
    default:
      if (const auto vector = detail::as_vector(host, packing)) return footprint(*vector, packing);
      detail::MemberPlacer placer(packing);
      for (const HostField& field : host.fields) placer.place(*field.type);
      return placer.whole();
  }
}

}  // namespace ferry
