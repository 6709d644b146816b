#include <ferry/layout/packing.hpp>
#include <ferry/layout/packing_rules.hpp>

#include "message.hpp"

namespace ferry {
namespace {

using HostKind = HostType::Kind;
using ShaderKind = ShaderType::Kind;

constexpr std::uint64_t largest_block = 1U << 31;

enum class Place : std::uint8_t { block, last_member, inside };

Result<ShaderType> lay(const HostType& host, Packing packing, Place place);

Result<ShaderType> lay_structure(const HostType& host, Packing packing, Place place) {
  ShaderType laid{.kind = ShaderKind::structure, .name = text(host.name)};
  detail::MemberPlacer placer(packing);
  for (const HostField& field : host.fields) {
    const bool is_last = place == Place::block && &field == &host.fields.back();
    auto member = lay(*field.type, packing, is_last ? Place::last_member : Place::inside);
    if (!member) return within(member.error(), host.name, ".", field.name);
    const auto offset = static_cast<std::uint32_t>(placer.place(*field.type));
    laid.members.push_back({{text(field.shader_name)}, offset, *std::move(member)});
  }
  return laid;
}

/// All but the stride, and unchecked.
Result<ShaderType> lay_parts(const HostType& host, Packing packing, Place place) {
  if (host.kind == HostKind::scalar) return ShaderType{.scalar = detail::widened(host.scalar)};
  if (host.kind == HostKind::structure) return lay_structure(host, packing, place);
  auto element = lay(*host.element, packing, Place::inside);
  if (!element) return element;
  if (host.kind == HostKind::vector) {
    if (host.count == 1) return element;
    return ShaderType{.kind = ShaderKind::vector, .scalar = element->scalar, .rows = host.count};
  }
  if (host.kind == HostKind::matrix) {
    return ShaderType{.kind = ShaderKind::matrix,
                      .scalar = element->scalar,
                      .rows = host.rows,
                      .columns = host.count};
  }
  ShaderType array{.kind = ShaderKind::array, .count = host.count};
  array.members.push_back({.type = *std::move(element)});
  return array;
}

Result<ShaderType> lay(const HostType& host, Packing packing, Place place) {
  const std::string_view reason = detail::why_unsupported(host, packing, place != Place::inside);
  if (!reason.empty()) {
    return fail(ErrorCode::unsupported, to_string(host), " has no ", to_string(packing),
                " layout: ", reason);
  }
  auto laid = lay_parts(detail::as_vector(host, packing).value_or(host), packing, place);
  if (!laid) return laid;
  const Footprint room = footprint(host, packing);
  if (room.size > largest_block) {
    return fail(ErrorCode::limit_exceeded, to_string(host), " would take ", room.size,
                " bytes, and the limit is ", largest_block);
  }
  laid->stride = static_cast<std::uint32_t>(room.stride);
  return laid;
}

}  // namespace

Result<ShaderType> lay_out(const HostType& host, Packing packing) {
  return lay(host, packing, Place::block);
}

}  // namespace ferry
