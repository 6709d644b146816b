#include <ferry/layout/packing.hpp>

#include <algorithm>

#include "align.hpp"
#include "message.hpp"

namespace ferry {
namespace {

using HostKind = HostType::Kind;
using ShaderKind = ShaderType::Kind;

constexpr std::uint64_t largest_block = 1U << 31;

struct Laid {
  ShaderType type;
  std::uint32_t alignment;
  /// The room that it takes before the next member, with its own trailing padding.
  std::uint64_t size;
};

Scalar widened(const HostType& scalar) {
  switch (scalar.scalar) {
    case Scalar::boolean:
    case Scalar::u8:
    case Scalar::u16:
      return Scalar::u32;
    case Scalar::i8:
    case Scalar::i16:
      return Scalar::i32;
    default:
      return scalar.scalar;
  }
}

Laid lay_vector(const HostType& component, std::uint32_t count) {
  const Scalar scalar = widened(component);
  return {{.kind = count == 1 ? ShaderKind::scalar : ShaderKind::vector,
           .scalar = scalar,
           .rows = count},
          size_of(scalar) * (count == 3 ? 4 : count),
          std::uint64_t{size_of(scalar)} * count};
}

/// The one difference between the two packings.
std::uint32_t aggregate_alignment(std::uint32_t alignment, Packing packing) {
  return packing == Packing::std140 ? std::max(alignment, 16U) : alignment;
}

Result<Laid> lay(const HostType& host, Packing packing);

Result<Laid> lay_array(const HostType& host, Packing packing) {
  auto element = lay(*host.element, packing);
  if (!element) return element;
  const std::uint32_t alignment = aggregate_alignment(element->alignment, packing);
  const std::uint64_t stride = align_up(element->size, alignment);
  return Laid{{.kind = ShaderKind::array,
               .stride = static_cast<std::uint32_t>(stride),
               .count = host.count,
               .members = {{.type = std::move(element->type)}}},
              alignment,
              stride * host.count};
}

Result<Laid> lay_structure(const HostType& host, Packing packing) {
  Laid laid{
      {.kind = ShaderKind::structure, .name = text(host.name)}, aggregate_alignment(1, packing), 0};
  for (const HostField& field : host.fields) {
    auto member = lay(*field.type, packing);
    if (!member) return within(member.error(), host.name, ".", field.name);
    const std::uint64_t offset = align_up(laid.size, member->alignment);
    laid.size = offset + member->size;
    laid.alignment = std::max(laid.alignment, member->alignment);
    laid.type.members.push_back(
        {{text(field.shader_name)}, static_cast<std::uint32_t>(offset), std::move(member->type)});
  }
  laid.size = align_up(laid.size, laid.alignment);
  return laid;
}

Result<Laid> lay_unchecked(const HostType& host, Packing packing) {
  switch (host.kind) {
    case HostKind::scalar:
      return lay_vector(host, 1);
    case HostKind::vector:
      return lay_vector(*host.element, host.count);
    case HostKind::matrix: {
      const Laid column = lay_vector(*host.element, host.rows);
      const std::uint32_t stride = aggregate_alignment(column.alignment, packing);
      return Laid{{.kind = ShaderKind::matrix,
                   .scalar = column.type.scalar,
                   .rows = host.rows,
                   .columns = host.count,
                   .stride = stride},
                  stride,
                  std::uint64_t{stride} * host.count};
    }
    case HostKind::array:
      return lay_array(host, packing);
    case HostKind::structure:
      return lay_structure(host, packing);
    default:
      return fail(ErrorCode::unsupported, "a ", to_string(host), " has no fixed layout");
  }
}

Result<Laid> lay(const HostType& host, Packing packing) {
  auto laid = lay_unchecked(host, packing);
  if (!laid || laid->size <= largest_block) return laid;
  return fail(ErrorCode::limit_exceeded, to_string(host), " would take ", laid->size,
              " bytes, and the limit is ", largest_block);
}

}  // namespace

Result<ShaderType> lay_out(const HostType& host, Packing packing) {
  auto laid = lay(host, packing);
  if (!laid) return laid.error();
  return std::move(laid->type);
}

}  // namespace ferry
