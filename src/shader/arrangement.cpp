#include "shader/arrangement.hpp"

#include <ferry/layout/packing.hpp>
#include <ferry/layout/packing_rules.hpp>

#include <algorithm>
#include <set>

#include "align.hpp"
#include "layout/declared_places.hpp"
#include "layout/nearest_name.hpp"
#include "message.hpp"
#include "shader/members.hpp"

namespace ferry {
namespace {

bool has_names(const ShaderType& structure) {
  return std::ranges::none_of(structure.members,
                              [](const ShaderMember& member) { return member.names.empty(); });
}

/// Without the zeros that it keeps for later.
std::size_t count_members(const ShaderType& block) {
  const bool has_spare =
      !block.members.empty() && std::ranges::count(block.members.back().names, spare_member) != 0;
  return block.members.size() - (has_spare ? 1 : 0);
}

/// The rank of a member that one view added to those of others, so that its place is unknown.
constexpr std::uint32_t unknown_rank = UINT32_MAX;

bool has_known_order(const ShaderType& block) {
  return std::ranges::count(std::span(block.members).first(count_members(block)), unknown_rank,
                            &ShaderMember::rank) == 0;
}

/// For each member of `view`, the index of the same member in `block`, or else their count. Members
/// without names go by their order, which needs both to have as many.
std::optional<std::vector<std::size_t>> counterparts(const ShaderType& block,
                                                     const ShaderType& view) {
  std::vector<std::size_t> found;
  if (has_names(block) && has_names(view)) {
    for (const ShaderMember& member : view.members) {
      const auto like = std::ranges::find_if(block.members, [&](const ShaderMember& each) {
        return std::ranges::find_first_of(each.names, member.names) != each.names.end();
      });
      found.push_back(static_cast<std::size_t>(like - block.members.begin()));
    }
    return found;
  }
  if (count_members(block) != view.members.size() || !has_known_order(block)) return std::nullopt;
  const std::vector<std::uint32_t> places = declared_places(block);
  for (const std::uint32_t place : declared_places(view))
    found.push_back(static_cast<std::size_t>(std::ranges::find(places, place) - places.begin()));
  return found;
}

/// Whether `outer` only wraps what `inner` lists, as `uniform U { Object o; }` does.
bool wraps(const ShaderType& outer, const ShaderType& inner) {
  if (outer.members.size() != 1 || outer.members[0].type.kind != ShaderType::Kind::structure)
    return false;
  const auto found = counterparts(inner, outer);
  return !found || found->front() == inner.members.size() ||
         inner.members[found->front()].type.kind != ShaderType::Kind::structure;
}

void make_vectors(ShaderType& shape, const HostType& type) {
  if (const auto vector = detail::as_vector(type)) {
    shape = {.kind = ShaderType::Kind::vector,
             .scalar = detail::widened(vector->element->scalar),
             .rows = vector->count};
  }
  for (std::size_t i = 0; i < shape.members.size(); ++i)
    make_vectors(shape.members[i].type, type.fields.empty() ? *type.element : *type.fields[i].type);
}

ShaderType unite_parts(ShaderType part, const ShaderType& view) {
  if (part.kind != view.kind || part.members.empty()) return view;
  if (part.kind == ShaderType::Kind::array) {
    part.count = part.count == 0 || view.count == 0 ? 0 : std::max(part.count, view.count);
    part.members[0].type = unite_parts(std::move(part.members[0].type), view.element());
    return part;
  }
  auto found = counterparts(part, view);
  const std::size_t known = part.members.size();
  for (std::size_t i = 0; found && i < view.members.size(); ++i) {
    const ShaderMember& member = view.members[i];
    if ((*found)[i] == known) {
      (*found)[i] = part.members.size();
      part.members.push_back(member);
      part.members.back().rank = unknown_rank;
      continue;
    }
    ShaderMember& like = part.members[(*found)[i]];
    like.type = unite_parts(std::move(like.type), member.type);
    for (const std::string& name : member.names) add_name(like.names, name);
  }
  if (found && view.members.size() == part.members.size() && !has_known_order(part)) {
    const std::vector<std::uint32_t> places = declared_places(view);
    for (std::size_t i = 0; i < places.size(); ++i) part.members[(*found)[i]].rank = places[i];
  }
  // A runtime array stays the last member.
  std::stable_partition(part.members.begin(), part.members.end(),
                        [](const auto& each) { return !any_part(each.type, is_runtime_array); });
  return part;
}

Footprint arrange_part(ShaderType& part, bool is_std140) {
  const Packing packing = is_std140 ? Packing::std140 : Packing::std430;
  if (part.kind == ShaderType::Kind::structure) {
    Footprint whole{is_std140 ? 16U : 1U};
    for (ShaderMember& member : part.members) {
      const Footprint room = arrange_part(member.type, is_std140);
      const std::uint64_t offset = align_up(whole.size, room.alignment);
      member.offset = static_cast<std::uint32_t>(offset);
      whole = {std::max(whole.alignment, room.alignment), offset + room.size};
    }
    return {whole.alignment, align_up(whole.size, whole.alignment)};
  }
  const std::uint32_t length = part.row_major ? part.columns : part.rows;
  Footprint room{size_of(part.scalar) * (length == 3 ? 4 : length),
                 std::uint64_t{size_of(part.scalar)} * length};
  if (part.kind == ShaderType::Kind::array) {
    room = arrange_part(part.members[0].type, is_std140);
    room.size = std::min<std::uint64_t>(room.size, UINT32_MAX);  // Its product must not wrap.
    room = detail::array_footprint(room, part.count, is_std140, packing);
  } else if (part.kind == ShaderType::Kind::matrix) {
    room = detail::array_footprint(room, part.row_major ? part.rows : part.columns, is_std140,
                                   packing);
  }
  part.stride = static_cast<std::uint32_t>(room.stride);
  return room;
}

/// Places one shader's view of a block, and keeps count of the spare bytes that it has taken.
class ViewPlacer {
 public:
  Result<ShaderType> place(const ShaderType& part, ShaderType view, const std::string& path) {
    const bool is_alike = view.kind == part.kind &&
                          (view.kind == ShaderType::Kind::array
                               ? (view.count == 0) == (part.count == 0) && view.count <= part.count
                               : view.scalar == part.scalar && view.rows == part.rows &&
                                     view.columns == part.columns);
    if (!is_alike) {
      const auto is_numbers = [](const ShaderType& type) {
        return type.kind == ShaderType::Kind::vector || type.kind == ShaderType::Kind::matrix;
      };
      const bool may_stand_for = is_numbers(view) != is_numbers(part) &&
                                 std::min(view.kind, part.kind) != ShaderType::Kind::scalar;
      return fail(ErrorCode::type_mismatch, "the shader has ", to_string(view), " ", path,
                  ", but the layout has ", to_string(part),
                  may_stand_for ? "; declare it as the shader has it, or give such a shader in "
                                  "LayoutInfo::shaders"
                                : "");
    }
    view.stride = part.stride;
    view.row_major = part.row_major;
    if (view.kind == ShaderType::Kind::structure) return place_members(part, std::move(view), path);
    if (view.kind != ShaderType::Kind::array) return view;
    auto element = place(part.element(), std::move(view.members[0].type), path + "[0]");
    if (!element) return element;
    view.members[0].type = *std::move(element);
    return view;
  }

 private:
  Result<ShaderType> place_members(const ShaderType& part, ShaderType view,
                                   const std::string& path) {
    const auto found = counterparts(part, view);
    if (!found) {
      return fail(
          ErrorCode::ambiguous, "without names, the ", view.members.size(), " members of ", path,
          " are matched by order, but the layout has ", count_members(part),
          has_known_order(part) ? "" : ", which no shader that it was made from has all of");
    }
    for (std::size_t i = 0; i < view.members.size(); ++i) {
      ShaderMember& member = view.members[i];
      const std::string name = member.names.empty() ? text(i) : member.names.front();
      if ((*found)[i] == part.members.size()) {
        if (take_spare(part, member)) continue;
        return lacks(part, text(to_string(member.type), " ", path, ".", name), name);
      }
      const ShaderMember& like = part.members[(*found)[i]];
      auto placed = place(like.type, std::move(member.type), text(path, ".", name));
      if (!placed) return placed;
      member.offset = like.offset;
      member.type = *std::move(placed);
    }
    std::vector<ShaderMember> sorted = view.members;
    sort_by_offset(sorted);
    if (const auto overlap = first_overlap(sorted))
      return fail(ErrorCode::type_mismatch, "in the layout's ", path, ", ", *overlap);
    return view;
  }

  bool take_spare(const ShaderType& block, ShaderMember& member) {
    if (count_members(block) == block.members.size() || member.type.size() == 0) return false;
    const ShaderMember& spare = block.members.back();
    ShaderType type = member.type;
    const bool is_padded = type.kind > ShaderType::Kind::vector;
    const std::uint32_t alignment =
        is_padded ? storage_alignment(type) : arrange_part(type, false).alignment;
    const std::uint64_t start = align_up(std::uint64_t{spare.offset} + spare_taken_, alignment);
    const std::uint64_t end = align_up(start + type.size(), is_padded ? alignment : 1);
    if (end > std::uint64_t{spare.offset} + spare.type.size()) return false;
    member.offset = static_cast<std::uint32_t>(start);
    spare_taken_ = static_cast<std::uint32_t>(end) - spare.offset;
    return true;
  }

  static Error lacks(const ShaderType& part, const std::string& member, std::string_view name) {
    std::vector<std::string_view> names;
    std::string list;
    for (const ShaderMember& each : std::span(part.members).first(count_members(part)))
      list += text(list.empty() ? "" : ", ", names.emplace_back(each.names.front()));
    if (names.size() != part.members.size())
      list += text(", and the ", part.members.back().type.size(),
                   " bytes of zeros that zero_missing() keeps have no room for it");
    return fail(ErrorCode::missing_member, "the shader has ", member, ", but the layout has only ",
                list, nearest_name(name, names));
  }

  std::uint32_t spare_taken_ = 0;
};

}  // namespace

Result<ShaderType> shape_of(const HostType& type) {
  auto shape = lay_out(type, Packing::std430);
  if (!shape) return shape;
  make_vectors(*shape, type);
  if (shape->kind == ShaderType::Kind::structure) return shape;
  // Its one member has no name, and so is that of any block with one.
  ShaderType block{.kind = ShaderType::Kind::structure};
  block.members.push_back({.type = *std::move(shape)});
  return block;
}

ShaderType unite(ShaderType block, const ShaderType& view) {
  if (wraps(view, block)) return unite_parts(std::move(block), view.members[0].type);
  if (!wraps(block, view)) return unite_parts(std::move(block), view);
  block.members[0].type = unite_parts(std::move(block.members[0].type), view);
  return block;
}

bool is_sound(const ShaderType& block) {
  std::set<std::string_view> names;
  for (const ShaderMember& member : block.members) {
    for (const std::string& name : member.names) {
      if (!names.insert(name).second) return false;
    }
    if (!is_sound(member.type)) return false;
  }
  if (block.kind == ShaderType::Kind::array) return block.stride >= block.element().size();
  return std::ranges::is_sorted(block.members, {}, &ShaderMember::offset) &&
         !first_overlap(block.members);
}

Result<void> arrange(ShaderType& block, bool is_std140) {
  constexpr std::uint64_t largest = std::uint64_t{1} << 31;
  const std::uint64_t size = arrange_part(block, is_std140).size;
  if (size <= largest) return {};
  return fail(ErrorCode::limit_exceeded, "it would take ", size, " bytes, and the limit is ",
              largest);
}

Result<ShaderType> place_in(const ShaderType& block, const ShaderType& view) {
  const std::string path = view.name.empty() ? "block" : view.name;
  if (wraps(view, block)) {
    auto inner = ViewPlacer().place(block, view.members[0].type, path);
    if (!inner) return inner;
    ShaderType placed = view;
    placed.members[0].offset = 0;
    placed.members[0].type = *std::move(inner);
    return placed;
  }
  const bool is_wrapped = wraps(block, view) && block.members[0].offset == 0;
  return ViewPlacer().place(is_wrapped ? block.members[0].type : block, view, path);
}

}  // namespace ferry
