// Changes only the decorations of a block's types, so the shader's code stays as it is.
#include <ferry/shader/rewrite.hpp>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "message.hpp"
#include "spirv/editor.hpp"
#include "spirv/entry_point.hpp"

namespace ferry::spirv {
namespace {

/// `reflected` has its members by rising offset, and `placed` in any order.
bool has_same_places(const ShaderType& reflected, const ShaderType& placed) {
  return reflected.kind == placed.kind && reflected.stride == placed.stride &&
         reflected.row_major == placed.row_major &&
         std::ranges::all_of(placed.members, [&](const ShaderMember& member) {
           const auto like = std::ranges::lower_bound(reflected.members, member.offset, {},
                                                      &ShaderMember::offset);
           return like != reflected.members.end() && like->offset == member.offset &&
                  has_same_places(like->type, member.type);
         });
}

class MemberMover {
 public:
  explicit MemberMover(const Module& module) : module_(module) {}

  /// Notes the decorations that turn `type`, which was reflected as `view`, into `placed`. Those of
  /// a matrix belong to the `member` that holds it.
  void move(Id type, Target member, const ShaderType& view, const ShaderType& placed) {
    const Instruction& definition = module_.definition(type);
    if (definition.op == Op::OpTypeStruct && view.kind != ShaderType::Kind::structure) {
      move(definition[0], {type, 0}, view, placed);  // Slang wraps arrays and matrices.
    } else if (definition.op == Op::OpTypeStruct) {
      move_structure(definition, view, placed);
    } else if (definition.op == Op::OpTypeMatrix) {
      const bool is_row_major = module_.decoration(member, spv::Decoration::RowMajor).has_value();
      want(member, spv::Decoration::MatrixStride, placed.stride);
      want(member, spv::Decoration::RowMajor,
           is_row_major == (view.row_major == placed.row_major) ? 1 : 0);
    } else if (view.kind == ShaderType::Kind::matrix) {
      want(type, spv::Decoration::ArrayStride, placed.stride);
      if (view.row_major != placed.row_major)
        obstacle_ = "it stores a matrix as an array, in the other order than the layout's";
    } else if (view.kind == ShaderType::Kind::array) {
      want(type, spv::Decoration::ArrayStride, placed.stride);
      move(definition[0], member, view.element(), placed.element());
    }
  }

  /// Notes that whatever the host or a pointer lays out as `type` must stay as it is.
  void keep(Id type) {
    for (std::vector<Id> rest{type}; !rest.empty();) {
      const Instruction& definition = module_.definition(rest.back());
      rest.pop_back();
      if (!kept_.insert(definition.result).second) continue;
      if (definition.op == Op::OpTypeStruct) {
        rest.insert(rest.end(), definition.operands.begin(), definition.operands.end());
      } else if (definition.op == Op::OpTypeArray || definition.op == Op::OpTypeRuntimeArray) {
        rest.push_back(definition[0]);
      }
    }
  }

  Result<Words> finish() {
    Editor editor(module_);
    for (const Instruction& global : module_.globals()) {
      if (global.op == Op::OpDecorationGroup) obstacle_ = "it uses decoration groups";
      if (global.op == Op::OpDecorate) redecorate(editor, global, global[0], 1);
      if (global.op == Op::OpMemberDecorate) redecorate(editor, global, {global[0], global[1]}, 2);
    }
    if (obstacle_.empty()) return editor.encode();
    return fail(ErrorCode::unsupported,
                "its members lie elsewhere than in the layout, and ferry "
                "can't move them: ",
                obstacle_);
  }

 private:
  void move_structure(const Instruction& structure, const ShaderType& view,
                      const ShaderType& placed) {
    for (std::uint32_t index = 0; index < structure.operands.size(); ++index) {
      const Target target{structure.result, index};
      const std::uint32_t offset = module_.decoration(target, spv::Decoration::Offset).value_or(0);
      const auto member = std::ranges::lower_bound(view.members, offset, {}, &ShaderMember::offset);
      const Instruction& type = module_.definition(structure[index]);
      if (member == view.members.end() || member->offset != offset ||
          (type.op == Op::OpTypeStruct && type.operands.empty()))
        continue;
      const ShaderMember& moved =
          placed.members[static_cast<std::size_t>(member - view.members.begin())];
      want(target, spv::Decoration::Offset, moved.offset);
      move(type.result, target, member->type, moved.type);
    }
  }

  void want(Target target, spv::Decoration kind, std::uint32_t value) {
    if (wanted_.try_emplace({target, kind}, value).first->second != value) note_shared(target.id);
  }

  void note_shared(Id type) {
    const std::string name = module_.name(type);
    obstacle_ = text("it shares ", name.empty() ? text("type %", type) : text("'", name, "'"),
                     " with a block that needs other offsets; give each its own struct");
  }

  /// `kind_at` is the operand that names the decoration.
  void redecorate(Editor& editor, const Instruction& decoration, Target target,
                  std::size_t kind_at) {
    const auto kind = static_cast<spv::Decoration>(decoration[kind_at]);
    const bool is_order = kind == spv::Decoration::RowMajor || kind == spv::Decoration::ColMajor;
    const auto wanted = wanted_.find({target, is_order ? spv::Decoration::RowMajor : kind});
    if (wanted == wanted_.end()) return;
    Instruction changed = decoration;
    changed.operands.back() = !is_order ? wanted->second
                                        : word(wanted->second != 0 ? spv::Decoration::RowMajor
                                                                   : spv::Decoration::ColMajor);
    if (changed.operands == decoration.operands) return;
    if (kept_.contains(target.id)) note_shared(target.id);
    editor.replace(decoration, std::move(changed));
  }

  const Module& module_;
  std::map<std::pair<Target, spv::Decoration>, std::uint32_t> wanted_;
  std::unordered_set<Id> kept_;
  std::string obstacle_;
};

}  // namespace
}  // namespace ferry::spirv

namespace ferry {

Result<Shader> move_members(const Shader& shader, std::span<const PlacedBlock> blocks) {
  using namespace spirv;
  const auto is_unmoved = [&](const PlacedBlock& block) {
    return same_layout(*shader.resources().find(block.slot)->block, block.placed);
  };
  if (std::ranges::all_of(blocks, is_unmoved)) return shader;
  const Module& module = shader.parsed();
  MemberMover mover(module);
  std::unordered_set<Id> moved;
  for (const auto& [slot, placed] : blocks) {
    const Resource& resource = *shader.resources().find(slot);
    Id type = 0;
    for (const Variable& variable : shader.parsed_entry().variables) {
      if (variable.slot != slot) continue;
      if (std::exchange(type, variable.type) != 0 && !is_unmoved({slot, placed})) {
        return fail(ErrorCode::unsupported, to_string(resource),
                    " is declared twice, and its members lie elsewhere than in the layout");
      }
      if (is_unmoved({slot, placed})) continue;
      mover.move(type, type, *resource.block, placed);
      moved.insert(variable.id);
    }
  }
  for (const Instruction& global : module.globals()) {
    if (global.op == Op::OpVariable && !moved.contains(global.result) &&
        (module.decoration(global.result, spv::Decoration::Binding) ||
         global[0] == word(spv::StorageClass::PushConstant)))
      mover.keep(module.pointee_of(global.result));
    if (global.op == Op::OpTypePointer &&
        global[0] == word(spv::StorageClass::PhysicalStorageBuffer))
      mover.keep(global[1]);
  }
  auto words = mover.finish();
  if (!words) {
    const Slot slot = std::ranges::find_if_not(blocks, is_unmoved)->slot;
    return within(words.error(), to_string(*shader.resources().find(slot)));
  }
  auto result = shader.with_words(*std::move(words));
  if (!result) return result;
  // Reflecting the result proves it, whatever odd form a compiler gave the decorations.
  for (const auto& [slot, placed] : blocks) {
    if (!has_same_places(*result->resources().find(slot)->block, placed)) {
      return fail(ErrorCode::unsupported, to_string(*shader.resources().find(slot)),
                  " has members that lie elsewhere than in the layout, and ferry can't move them");
    }
  }
  return result;
}

}  // namespace ferry
