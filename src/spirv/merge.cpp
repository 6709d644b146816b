#include "spirv/merge.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "layout/declared_places.hpp"
#include "message.hpp"
#include "shader/members.hpp"
#include "spirv/constants.hpp"

namespace ferry {
namespace {

using Kind = ShaderType::Kind;

Result<ShaderType> merge_structures(const ShaderType& first, const ShaderType& second);

/// Of two arrays' lengths, where 0 is a runtime array.
std::uint32_t longer(std::uint32_t first, std::uint32_t second) {
  return first == 0 || second == 0 ? 0 : std::max(first, second);
}

/// Whether they agree in all but length and members.
bool same_shape(const ShaderType& first, const ShaderType& second) {
  if (first.kind != second.kind || first.stride != second.stride) return false;
  if (first.kind == Kind::array) return same_shape(first.element(), second.element());
  return first.scalar == second.scalar && first.rows == second.rows &&
         first.columns == second.columns && first.row_major == second.row_major;
}

/// Requires the same shape.
Result<ShaderType> merge_types(const ShaderType& first, const ShaderType& second) {
  if (first.kind == Kind::structure) return merge_structures(first, second);
  if (first.kind != Kind::array) return first;
  auto element = merge_types(first.element(), second.element());
  if (!element) return element;
  ShaderType array{
      .kind = Kind::array, .stride = first.stride, .count = longer(first.count, second.count)};
  array.members.push_back({.type = std::move(*element)});
  return array;
}

Result<ShaderMember> merge_members(const ShaderMember& first, const ShaderMember& second) {
  if (!same_shape(first.type, second.type))
    return fail(ErrorCode::stage_conflict, describe(first), " against ", describe(second));
  auto type = merge_types(first.type, second.type);
  if (!type) return within(type.error(), "in ", describe(first));
  if (std::uint64_t{first.offset} + type->size() > UINT32_MAX)
    return fail(ErrorCode::stage_conflict, describe(first), " would end past 4 GiB");
  ShaderMember merged{first.names, first.offset, std::move(*type)};
  for (const std::string& name : second.names) add_name(merged.names, name);
  return merged;
}

/// The offsets of its members, as they were declared.
std::vector<std::uint32_t> declared_offsets(const ShaderType& structure) {
  const std::vector<std::uint32_t> places = declared_places(structure);
  std::vector<std::uint32_t> offsets(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) offsets[places[i]] = structure.members[i].offset;
  return offsets;
}

/// Whether `whole` declares every member of `part`, in the same order.
bool declares_in_order(const ShaderType& whole, const ShaderType& part) {
  const std::vector<std::uint32_t> wanted = declared_offsets(part);
  auto next = wanted.begin();
  for (const std::uint32_t offset : declared_offsets(whole))
    if (next != wanted.end() && *next == offset) ++next;
  return next == wanted.end();
}

/// Members without names are matched by their order, so the two must leave no doubt about it.
Result<void> merge_ranks(ShaderType& merged, const ShaderType& first, const ShaderType& second) {
  for (ShaderMember& member : merged.members) member.rank = 0;
  const auto rises = [](const ShaderType& side) {
    return std::ranges::is_sorted(side.members, {}, &ShaderMember::rank);
  };
  if (rises(first) && rises(second)) return {};
  const auto [part, whole] = first.members.size() < second.members.size()
                                 ? std::pair(&first, &second)
                                 : std::pair(&second, &first);
  if (whole->members.size() == merged.members.size() && declares_in_order(*whole, *part)) {
    for (std::size_t i = 0; i < merged.members.size(); ++i)
      merged.members[i].rank = whole->members[i].rank;
    return {};
  }
  if (std::ranges::none_of(merged.members, [](const auto& each) { return each.names.empty(); }))
    return {};
  return fail(ErrorCode::ambiguous,
              "members without names are matched by order, and these have no one order; declare "
              "them by rising offset, or keep their names");
}

Result<ShaderType> merge_structures(const ShaderType& first, const ShaderType& second) {
  std::vector<const ShaderMember*> both;
  for (const ShaderType* side : {&first, &second})
    for (const ShaderMember& member : side->members) both.push_back(&member);
  std::stable_sort(both.begin(), both.end(),
                   [](auto* left, auto* right) { return left->offset < right->offset; });

  ShaderType merged{.kind = Kind::structure, .name = first.name.empty() ? second.name : first.name};
  for (std::size_t next = 0; next < both.size();) {
    const ShaderMember& member = *both[next++];
    const bool paired = next < both.size() && both[next]->offset == member.offset;
    auto joined = paired ? merge_members(member, *both[next++]) : member;
    if (!joined) return joined.error();
    merged.members.push_back(std::move(*joined));
  }
  if (const auto overlap = first_overlap(merged.members))
    return fail(ErrorCode::stage_conflict, *overlap);
  if (auto ranked = merge_ranks(merged, first, second); !ranked) return ranked.error();
  return merged;
}

/// The structure inside a block that holds nothing else, as `cbuffer b { Camera camera; }` does.
const ShaderType* wrapped_by(const ShaderType& block) {
  if (block.members.size() != 1) return nullptr;
  const ShaderMember& only = block.members.front();
  return only.offset == 0 && only.type.kind == Kind::structure ? &only.type : nullptr;
}

Result<ShaderType> merge_blocks(const ShaderType& first, const ShaderType& second) {
  auto merged = merge_structures(first, second);
  const ShaderType* in_first = wrapped_by(first);
  const ShaderType* in_second = wrapped_by(second);
  if (merged || !in_first == !in_second) return merged;
  return merge_structures(in_first ? *in_first : first, in_second ? *in_second : second);
}

/// Whether a combined image sampler can serve it. HLSL puts a texture and a sampler in one slot.
bool is_sampling(ResourceKind kind) {
  return kind == ResourceKind::sampler || kind == ResourceKind::sampled_image ||
         kind == ResourceKind::combined_image_sampler;
}

std::string declared(const Resource& resource) {
  std::string stages;
  for (StageMask rest = resource.declared_in; rest != 0; rest &= rest - 1)
    stages += text(stages.empty() ? " in the " : " and ",
                   to_string(static_cast<Stage>(std::countr_zero(rest))));
  if (!stages.empty()) stages += std::has_single_bit(resource.declared_in) ? " stage" : " stages";
  return to_string(resource) + stages;
}

enum class Views : std::uint8_t { must_agree, may_differ };

Result<Resource> merge_slot(const Resource& first, const Resource& second, Views views) {
  auto merged = merge_resources(first, second);
  if (merged) return merged;
  const Error conflict =
      within(merged.error(), declared(first), " conflicts with ", declared(second));
  if (views == Views::must_agree || first.kind != second.kind) return conflict;
  Resource without_layout = second;
  without_layout.block.reset();
  merged = merge_resources(first, without_layout);
  if (second.block->size() > first.block->size()) merged->block = second.block;
  if (!merged->conflict) merged->conflict = conflict;
  return merged;
}

Result<Interface> merge_interfaces(const Interface& first, const Interface& second, Views views) {
  std::map<Slot, Resource> by_slot;
  for (const Resource& resource : first.resources) by_slot[resource.slot] = resource;
  for (const Resource& resource : second.resources) {
    const auto [place, added] = by_slot.try_emplace(resource.slot, resource);
    if (added) continue;
    auto merged = merge_slot(place->second, resource, views);
    if (!merged) return merged.error();
    place->second = std::move(*merged);
  }
  Interface all{.stages = first.stages | second.stages};
  for (auto& entry : by_slot) all.resources.push_back(std::move(entry.second));
  return all;
}

}  // namespace

Result<Resource> merge_resources(const Resource& first, const Resource& second) {
  Resource merged = first;
  if (first.kind != second.kind) {
    if (!is_sampling(first.kind) || !is_sampling(second.kind))
      return fail(ErrorCode::stage_conflict, "one binding can't be both");
    merged.kind = ResourceKind::combined_image_sampler;
  }
  if (first.block && second.block) {
    auto block = merge_blocks(*first.block, *second.block);
    if (!block) return block.error();
    merged.block = std::move(*block);
  }
  if (!merged.conflict) merged.conflict = second.conflict;
  merged.count = longer(first.count, second.count);
  merged.is_array = first.is_array || second.is_array;
  merged.declared_in |= second.declared_in;
  merged.used_in |= second.used_in;
  merged.writable_in |= second.writable_in;
  merged.assumed_constants = spirv::union_of(first.assumed_constants, second.assumed_constants);
  for (const std::string& name : second.names) add_name(merged.names, name);
  for (const std::string& name : second.type_names) add_name(merged.type_names, name);
  return merged;
}

Result<Interface> merge(const Interface& first, const Interface& second) {
  return merge_interfaces(first, second, Views::must_agree);
}

Result<Interface> merge_views(const Interface& first, const Interface& second) {
  return merge_interfaces(first, second, Views::may_differ);
}

}  // namespace ferry
