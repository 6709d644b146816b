#include "shader/tighter_order.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "shader/extent.hpp"
#include "shader/generator/round_up.hpp"

namespace ferry::tool::shader {
namespace {

using Kind = ShaderType::Kind;

struct Rules {
  enum class Vectors : std::uint8_t { aligned, within_16_bytes, anywhere };

  std::string_view name;
  /// The least alignment of a matrix, an array or a struct.
  std::uint32_t aggregates;
  Vectors vectors;
  /// Whether the next member may lie in the padding at the end of one of those.
  bool shares_tails;
};

constexpr Rules std140{"std140", 16, Rules::Vectors::aligned, false};
constexpr Rules std430{"std430", 1, Rules::Vectors::aligned, false};
constexpr Rules relaxed140{"relaxed std140", 16, Rules::Vectors::within_16_bytes, false};
constexpr Rules relaxed430{"relaxed std430", 1, Rules::Vectors::within_16_bytes, false};
constexpr Rules direct3d{"Direct3D packing", 16, Rules::Vectors::within_16_bytes, true};
constexpr Rules scalar{"scalar layout", 1, Rules::Vectors::anywhere, true};

std::uint32_t alignment_of(const ShaderType& type, const Rules& rules) {
  if (type.kind == Kind::array || type.kind == Kind::structure) {
    std::uint32_t widest = rules.aggregates;
    for (const ShaderMember& member : type.members) {
      widest = std::max(widest, alignment_of(member.type, rules));
    }
    return widest;
  }
  std::uint32_t length = type.row_major ? type.columns : type.rows;
  if (length == 3) length = 4;
  if (rules.vectors == Rules::Vectors::anywhere) length = 1;
  return std::max(length * size_of(type.scalar), type.kind == Kind::matrix ? rules.aggregates : 1);
}

/// What a member takes.
struct Footprint {
  Footprint(const ShaderType& type, const Rules& rules)
      : alignment(alignment_of(type, rules)), step(alignment), size(type.size()) {
    if (type.kind == Kind::vector && rules.vectors == Rules::Vectors::within_16_bytes) {
      step = size_of(type.scalar);
    }
    if (type.kind > Kind::vector && !rules.shares_tails) {
      size = round_up(extent_of(type), alignment);
    }
  }

  [[nodiscard]] std::uint64_t offset_after(std::uint64_t end) const {
    const std::uint64_t offset = round_up(end, step);
    return step < alignment && offset % 16 + size > 16 ? round_up(offset, 16) : offset;
  }

  std::uint32_t alignment;
  /// Less than the alignment only for a vector that need just not straddle 16 bytes.
  std::uint32_t step;
  std::uint64_t size;
};

bool follows(const ShaderType& type, const Rules& rules) {
  const std::uint32_t alignment = alignment_of(type, rules);
  if (type.kind == Kind::matrix) {
    const std::uint32_t length = type.row_major ? type.columns : type.rows;
    return type.stride == round_up(length * size_of(type.scalar), alignment);
  }
  if (type.kind == Kind::array) {
    return type.stride == round_up(Footprint(type.element(), rules).size, alignment) &&
           follows(type.element(), rules);
  }
  std::uint64_t end = type.members.empty() ? 0 : type.members.front().offset;
  for (const ShaderMember& member : type.members) {
    const Footprint footprint(member.type, rules);
    if (footprint.offset_after(end) != member.offset || !follows(member.type, rules)) return false;
    end = member.offset + footprint.size;
  }
  return true;
}

/// Takes next whichever member leaves the smallest gap, and of those the hardest to place later.
TighterOrder reorder(const ShaderType& structure, const Rules& rules) {
  const std::vector<ShaderMember>& members = structure.members;
  std::vector<Footprint> footprints;
  footprints.reserve(members.size());
  for (const ShaderMember& member : members) footprints.emplace_back(member.type, rules);
  TighterOrder tighter{&structure, rules.name, std::vector<std::size_t>(members.size()),
                       extent_of(structure), 0};
  std::iota(tighter.order.begin(), tighter.order.end(), 0);

  std::uint64_t end = members.front().offset;
  const auto rank = [&](std::size_t index) {
    const Footprint& footprint = footprints[index];
    const bool is_runtime_array = footprint.size == 0;
    return std::tuple(is_runtime_array, footprint.offset_after(end), ~footprint.alignment,
                      footprint.size % footprint.alignment != 0, index);
  };
  for (auto next = tighter.order.begin(); next != tighter.order.end(); ++next) {
    std::iter_swap(next, std::ranges::min_element(next, tighter.order.end(), {}, rank));
    const std::uint64_t offset = footprints[*next].offset_after(end);
    end = offset + footprints[*next].size;
    tighter.size = offset + extent_of(members[*next].type);
  }
  return tighter;
}

void collect(const ShaderType& structure, const Rules& rules, std::uint32_t rounding,
             std::vector<TighterOrder>& found) {
  if (structure.members.empty()) return;
  if (padding_in(structure) > 0) {
    TighterOrder tighter = reorder(structure, rules);
    tighter.size = round_up(tighter.size, rounding);
    tighter.size_now = round_up(tighter.size_now, rounding);
    const bool is_known = std::ranges::any_of(found, [&](const TighterOrder& other) {
      return other.structure->name == structure.name && same_layout(*other.structure, structure);
    });
    if (tighter.size < tighter.size_now && !is_known) found.push_back(std::move(tighter));
  }
  for (const ShaderMember& member : structure.members) {
    const ShaderType& inner = innermost(member.type);
    collect(inner, rules, alignment_of(inner, rules), found);
  }
}

}  // namespace

std::vector<TighterOrder> tighter_orders(const Resource& block) {
  // SPIR-V does not name the packing, and small blocks suit several: the likeliest comes first.
  const auto candidates =
      block.kind == ResourceKind::uniform_block
          ? std::array{std140, relaxed140, direct3d, std430, scalar, relaxed430}
          : std::array{std430, std140, scalar, relaxed430, relaxed140, direct3d};
  const auto rules = std::ranges::find_if(
      candidates, [&](const Rules& candidate) { return follows(*block.block, candidate); });
  std::vector<TighterOrder> found;
  if (rules != candidates.end()) collect(*block.block, *rules, 1, found);
  return found;
}

}  // namespace ferry::tool::shader
