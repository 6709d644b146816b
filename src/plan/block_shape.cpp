#include "plan/block_shape.hpp"

#include <algorithm>

#include "message.hpp"
#include "shader/arrangement.hpp"
#include "shader/members.hpp"

namespace ferry {
namespace {

bool has_aliases(const ShaderType& type) {
  return std::ranges::any_of(type.members, [](const auto& each) { return each.names.size() > 1; });
}

class BlockShaper {
 public:
  BlockShaper(const BlockDeclaration& declaration, const Resource& merged, const ShaderViews& views)
      : declaration_(declaration), merged_(merged), shaders_(views) {
    for (const Interface* stage : views.stages) {
      if (const Resource* view = stage->find(merged.slot); view != nullptr && view->block)
        views_.push_back(&*view->block);
    }
  }

  Result<BlockShape> from_type(const OwnedType& type) const {
    if (merged_.block->members.empty() || shaders_.is_open) return from_declaration(type);
    auto shape = merged_.conflict ? *merged_.conflict : matched(type, *merged_.block, false);
    const bool may_differ = shape ? declaration_.zeroed_room && !means_one_thing()
                                  : shape.error().code == ErrorCode::stage_conflict;
    if (!may_differ || shaders_.are_one_program) return shape;
    const auto block = united(*views_.front());
    auto by_name = block ? matched(type, *block, true) : block.error();
    return by_name || shape || by_name.error().code == ErrorCode::missing_member ? by_name : shape;
  }

  Result<BlockShape> from_shaders(const BlockShape* previous) const {
    if (views_.empty() && previous == nullptr) {
      return fail(ErrorCode::invalid_argument,
                  "it has no type, and no shader is at hand to take its members from; declare it "
                  "with a C++ type or a ferry::Type");
    }
    if (merged_.conflict && shaders_.are_one_program && !shaders_.is_open) return *merged_.conflict;
    auto members = previous != nullptr ? grown(*previous->members)
                   : means_one_thing() ? *merged_.block
                                       : united(*views_.front());
    if (!members) return members.error();
    const OwnedType type = host_type_of(*members);
    const bool keeps_offsets = !shaders_.is_open && !views_.empty() && means_one_thing();
    auto shape = matched(type, keeps_offsets ? *merged_.block : *members, !keeps_offsets);
    // A reload may have shortened an array.
    if (!shape && keeps_offsets) shape = matched(type, *members, true);
    if (shape) shape->members = *std::move(members);
    return shape;
  }

 private:
  /// Whether each offset of the merged block holds one member, and each member has one offset.
  [[nodiscard]] bool means_one_thing() const {
    return !merged_.conflict && is_sound(*merged_.block) &&
           (shaders_.are_one_program || !any_part(*merged_.block, has_aliases));
  }

  Result<BlockShape> matched(const OwnedType& type, const ShaderType& block,
                             bool is_by_name) const {
    auto copy = CopyPlan::match(
        *type, block,
        declaration_.zeroed_room ? CopyPlan::Missing::zero : CopyPlan::Missing::error);
    if (!copy) return copy.error();
    return BlockShape{block, type, *std::move(copy), is_by_name};
  }

  /// `block` with the members of every view, and places for all.
  [[nodiscard]] Result<ShaderType> united(ShaderType block) const {
    for (const ShaderType* view : views_) block = unite(std::move(block), *view);
    return arranged(std::move(block));
  }

  [[nodiscard]] Result<ShaderType> arranged(ShaderType block) const {
    if (auto done = arrange(block, merged_.kind == ResourceKind::uniform_block); !done)
      return done.error();
    for (const ShaderType* view : views_) {
      if (auto placed = place_in(block, *view); !placed) return placed.error();
    }
    return block;
  }

  /// The views only say what the type leaves open, such as that an array of 16 floats is a matrix.
  Result<BlockShape> from_declaration(const OwnedType& type) const {
    auto block = shape_of(*type);
    if (!block) return block.error();
    const bool is_one_value = block->members.front().names.empty();
    for (const ShaderType* view : views_) *block = unite(std::move(*block), *view);
    if (is_one_value) block->members.front().names.clear();
    const std::uint32_t vectors =
        (std::min(declaration_.zeroed_room.value_or(0), 1U << 30) + 15) / 16;
    if (vectors != 0 && shaders_.is_open && !is_one_value && !has_sequence(*type)) {
      ShaderType zeros{.kind = ShaderType::Kind::array, .count = vectors};
      zeros.members.push_back(
          {.type = {.kind = ShaderType::Kind::vector, .scalar = Scalar::u32, .rows = 4}});
      block->members.push_back({{text(spare_member)}, 0, std::move(zeros), UINT32_MAX});
    }
    block = arranged(std::move(*block));
    if (!block) return block.error();
    return matched(type, *block, true);
  }

  [[nodiscard]] Result<ShaderType> grown(const ShaderType& older) const {
    const auto is_known = [&](const ShaderType* view) { return bool{place_in(older, *view)}; };
    if (std::ranges::all_of(views_, is_known)) return older;
    auto members = united(older);
    if (!members) return members;
    if (place_in(*members, older)) return members;
    for (const ShaderType* view : views_) {
      const auto placed = place_in(unite(*view, older), *view);
      if (!placed) return within(placed.error(), "a reload may add members, but not change one");
    }
    return fail(ErrorCode::type_mismatch, "a reload may add members, but not change one");
  }

  const BlockDeclaration& declaration_;
  const Resource& merged_;
  const ShaderViews& shaders_;
  std::vector<const ShaderType*> views_;
};

}  // namespace

Result<BlockShape> BlockShape::make(const BlockDeclaration& declaration, const Resource& merged,
                                    const ShaderViews& views, const BlockShape* previous) {
  const BlockShaper shaper(declaration, merged, views);
  if (declaration.built_type.empty()) return shaper.from_shaders(previous);
  if (previous != nullptr && views.is_open) return *previous;
  const auto type = declaration.built_type.description();
  if (!type) return type.error();
  return shaper.from_type(own(**type));
}

}  // namespace ferry
