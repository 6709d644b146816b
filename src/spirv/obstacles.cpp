// Decides whether a block can move. The rewriter does only what has been allowed here.
#include <ferry/shader/rewrite.hpp>

#include <algorithm>

#include "message.hpp"
#include "shader/members.hpp"
#include "spirv/block_uses.hpp"
#include "spirv/draw_parameters.hpp"
#include "spirv/limits.hpp"
#include "spirv/locations.hpp"
#include "spirv/mesh_stages.hpp"
#include "spirv/opcodes.hpp"
#include "spirv/stage_editor.hpp"
#include "spirv/texture_uses.hpp"
#include "spirv/uniformity.hpp"

namespace ferry {
namespace {

using namespace spirv;
using Obstacle = std::optional<std::string>;

/// The first reason that `check` gives for a stage, with that stage as its subject.
template <class Check>
Obstacle in_any(std::span<const Shader> stages, Check check) {
  for (const Shader& shader : stages)
    if (const Obstacle reason = check(shader))
      return text("the ", to_string(shader.stage()), " stage ", *reason);
  return std::nullopt;
}

/// Each storage class has a capability and a device feature of its own for small numbers.
Obstacle width_obstacle(const Shader& shader, Slot slot, spv::Capability for_8,
                        spv::Capability for_16, std::string_view place) {
  const auto lacks = [&](spv::Capability each) { return !shader.parsed().has_capability(each); };
  const ShaderType& block = *shader.resources().find(slot)->block;
  if ((any_part(block, has_width<8>) && lacks(for_8)) ||
      (any_part(block, has_width<16>) && lacks(for_16)))
    return text("gives it 8- or 16-bit members, which need other device features in ", place);
  return std::nullopt;
}

/// At most how many ids a move adds, on either route.
std::size_t added_ids(const Module& module, const BlockUses& uses) {
  constexpr std::size_t for_declarations = 256;
  constexpr std::size_t for_each_load = 5;
  const std::size_t for_each_clamp = uses.array_member ? 9 : 3;
  std::size_t loads = uses.instructions.size();
  std::size_t indices = 0;
  for (const Instruction* use : uses.instructions) {
    if (use->is_access_chain()) indices += use->operands.size() - 1;
    if (module.pointee_of((*use)[pointer_operand(*use)]) == uses.variable->type &&
        !makes_pointer(*use))
      loads += module.definition(uses.variable->type).operands.size();
  }
  return for_declarations + for_each_load * loads + for_each_clamp * indices;
}

Obstacle room_obstacle(const Module& module, std::size_t added) {
  const std::size_t room = std::min<std::size_t>(max_added_ids, max_bound - module.bound());
  if (added <= room) return std::nullopt;
  return text("would need more than ", room, " new ids to read it elsewhere");
}

/// Requires a type that has been reflected, which bounds the walk.
bool has_specialized_length(const Module& module, Id id) {
  const Instruction& type = module.definition(id);
  if (type.op == Op::OpTypeRuntimeArray) return has_specialized_length(module, type[0]);
  if (type.op == Op::OpTypeArray)
    return module.definition(type[1]).op != Op::OpConstant ||
           has_specialized_length(module, type[0]);
  return type.op == Op::OpTypeStruct &&
         std::any_of(type.operands.begin(), type.operands.end(),
                     [&](Id member) { return has_specialized_length(module, member); });
}

enum class Destination : std::uint8_t { push_constants, record };

/// Why a resource of its kind and type can't move there.
Obstacle kind_obstacle(const Resource& resource, Destination to) {
  const bool is_array = to == Destination::record && resource.kind == ResourceKind::storage_block &&
                        ends_in_runtime_array(*resource.block);
  if (!is_array && resource.kind != ResourceKind::uniform_block &&
      resource.kind != ResourceKind::push_block) {
    return text(
        "has ", to_string(resource), " there, and only uniform and push blocks can move",
        to == Destination::record ? ", and storage blocks that end in a runtime array" : "");
  }
  if (resource.writable_in != 0) return "does not declare it readonly";
  for (const ShaderMember& member : resource.block->members) {
    const bool is_last = is_array && &member == &resource.block->members.back();
    if (any_part(is_last ? member.type.element() : member.type, is_runtime_array))
      return "gives it an array without a length";
  }
  return std::nullopt;
}

/// What keeps a block where it is.
Obstacle move_obstacle(const Shader& shader, Slot slot, Destination to) {
  const Resource* resource = shader.resources().find(slot);
  if (!resource) return std::nullopt;
  if (Obstacle reason = kind_obstacle(*resource, to)) return reason;
  const Module& module = shader.parsed();
  for (const Variable& variable : shader.parsed_entry().variables) {
    if (variable.slot != slot) continue;
    if (module.definition(variable.id).op == op_untyped_variable)
      return "declares it as an untyped variable, which ferry does not rewrite";
    if (module.without_arrays(variable.type).result != variable.type)
      return "declares it as an array of blocks";
    if (has_specialized_length(module, variable.type))
      return "gives it an array whose length is a specialization constant";
  }
  const BlockUses uses = find_uses(shader, slot);
  if (uses.obstacle) return uses.obstacle;
  if (uses.variable && !uses.array_member && ends_in_runtime_array(*resource->block))
    return "does not declare its runtime array last";
  if (Obstacle reason = room_obstacle(module, added_ids(module, uses))) return reason;
  return removal_obstacle(shader, slot);
}

bool is_constant(const Instruction& value) {
  return among(value.op, Op::OpConstantTrue, Op::OpSpecConstantOp);
}

Obstacle stage_push_obstacle(const Shader& shader, Slot slot) {
  if (Obstacle reason = move_obstacle(shader, slot, Destination::push_constants)) return reason;
  if (const Resource* other = shader.resources().find(push_slot))
    return text("already has ", to_string(*other));
  const BlockUses uses = find_uses(shader, slot);
  if (!uses.variable) return std::nullopt;
  if (Obstacle reason = is_mesh_stage(shader) ? base_obstacle(shader, slot) : std::nullopt)
    return reason;
  if (Obstacle reason = width_obstacle(shader, slot, spv::Capability::StoragePushConstant8,
                                       spv::Capability::StoragePushConstant16, "push constants"))
    return reason;
  for (const Instruction* use : uses.instructions)
    for (std::size_t index = 1; use->is_access_chain() && index < use->operands.size(); ++index)
      if (!is_constant(shader.parsed().definition((*use)[index])))
        return "indexes it by a value that is not a constant, which push constants may not allow";
  return std::nullopt;
}

/// What keeps draws from merging, whichever the block.
Obstacle merge_obstacle(const Shader& shader) {
  const Module& module = shader.parsed();
  if (Obstacle reason = find_draw_parameters(shader).obstacle) return reason;
  for (const Instruction* instruction : code_of(module, shader.parsed_entry())) {
    if (is_subgroup_operation(module, *instruction)) {
      // A subgroup of these stages lies within one workgroup, and so within one draw.
      if (is_mesh_stage(shader)) continue;
      return "uses subgroup operations, which would mix the invocations of merged draws";
    }
    if (!is_understood(module, *instruction))
      return text("has ", describe(module, *instruction),
                  ", and ferry does not know that it allows draws to merge");
  }
  return std::nullopt;
}

Obstacle stage_batch_obstacle(const Shader& shader, Slot slot) {
  if (Obstacle reason = move_obstacle(shader, slot, Destination::record)) return reason;
  const Resource* block = shader.resources().find(slot);
  // The capabilities for uniform blocks imply those for storage buffers.
  if (slot != push_slot || !block || block->used_in == 0) return std::nullopt;
  return width_obstacle(shader, slot, spv::Capability::StorageBuffer8BitAccess,
                        spv::Capability::StorageBuffer16BitAccess, "a storage buffer");
}

Obstacle stage_bindless_obstacle(const Shader& shader, Slot slot) {
  const Resource* resource = shader.resources().find(slot);
  if (!resource) return std::nullopt;
  if (resource->kind != ResourceKind::combined_image_sampler &&
      resource->kind != ResourceKind::sampled_image && resource->kind != ResourceKind::sampler)
    return text("has ", to_string(*resource), " there, and only textures and samplers can move");
  const Module& module = shader.parsed();
  for (const Variable& variable : shader.parsed_entry().variables) {
    if (variable.slot != slot) continue;
    if (module.definition(variable.id).op == op_untyped_variable)
      return "declares it as an untyped variable, which ferry does not rewrite";
    if (module.without_arrays(variable.type).result != variable.type)
      return "declares it as an array";
  }
  const TextureUses uses = find_texture_uses(shader, {&slot, 1});
  if (uses.obstacle) return uses.obstacle;
  std::size_t added = 64;
  for (const Instruction* use : uses.instructions) added += 5 * use->operands.size();
  if (Obstacle reason = room_obstacle(module, added)) return reason;
  return removal_obstacle(shader, slot);
}

/// Why the record's index can't get from the first stage to the `readers` of `slot`.
Obstacle forwarding_obstacle(std::span<const Shader> stages, Slot slot, StageMask readers,
                             std::uint32_t varying_locations) {
  if (std::ranges::any_of(stages, is_mesh_stage)) {
    if (Obstacle reason = mesh_index_obstacle(stages, slot, readers)) return reason;
    if ((readers & mask_of(Stage::fragment)) == 0) return std::nullopt;
  }
  if (readers == mask_of(Stage::vertex)) return std::nullopt;
  Obstacle between = in_any(stages, [&](const Shader& shader) -> Obstacle {
    const Stage stage = shader.stage();
    if (stage == Stage::vertex || stage == Stage::fragment || is_mesh_stage(shader))
      return std::nullopt;
    if ((readers & mask_of(stage)) != 0)
      return "reads it, and only the vertex and fragment stages can read a record";
    return "lies between the vertex stage and the fragment stage that reads it";
  });
  if (between) return between;
  if (!free_location(stages, varying_locations))
    return text("none of the ", varying_locations, " locations between the ",
                std::ranges::any_of(stages, is_mesh_stage) ? "mesh" : "vertex",
                " and the fragment stage is free to carry the record's index");
  // The vertex stage is edited to send the index even where it does not declare the block.
  return in_any(stages,
                [](const Shader& shader) { return removal_obstacle(shader, std::nullopt); });
}

/// Why the instance index can't select what is at `slot`.
Obstacle instancing_obstacle(std::span<const Shader> stages, Slot slot,
                             std::uint32_t varying_locations, bool marks_nonuniform,
                             Obstacle (*in_stage)(const Shader&, Slot)) {
  StageMask present = 0;
  StageMask readers = 0;
  for (const Shader& shader : stages) {
    present |= mask_of(shader.stage());
    if (const Resource* block = shader.resources().find(slot)) readers |= block->used_in;
  }
  const bool has_index =
      (present & mask_of(Stage::vertex)) != 0 || std::ranges::any_of(stages, is_mesh_stage);
  if (readers != 0 && !has_index) return "there is no vertex stage to take the instance index";
  Obstacle reason = in_any(stages, [&](const Shader& shader) { return in_stage(shader, slot); });
  if (!reason && has_index) reason = in_any(stages, merge_obstacle);
  if (reason || readers == 0) return reason;
  if (Obstacle blocked = forwarding_obstacle(stages, slot, readers, varying_locations))
    return blocked;
  return in_any(stages, [&](const Shader& shader) {
    const Uniformity found = find_uniformity(stages, shader, slot, marks_nonuniform);
    return found.unmarked_textures.empty() ? found.obstacle
                                           : removal_obstacle(shader, std::nullopt);
  });
}

}  // namespace

std::optional<std::string> push_obstacle(std::span<const Shader> stages, Slot slot) {
  const auto declares = [&](const Shader& shader) { return shader.resources().find(slot); };
  if (slot == push_slot || std::none_of(stages.begin(), stages.end(), declares))
    return std::nullopt;
  return in_any(stages, [&](const Shader& shader) { return stage_push_obstacle(shader, slot); });
}

std::optional<std::string> batch_obstacle(std::span<const Shader> stages, Slot slot,
                                          std::uint32_t varying_locations, bool marks_nonuniform) {
  return instancing_obstacle(stages, slot, varying_locations, marks_nonuniform,
                             stage_batch_obstacle);
}

std::optional<std::string> bindless_obstacle(std::span<const Shader> stages, Slot slot,
                                             std::uint32_t varying_locations) {
  return instancing_obstacle(stages, slot, varying_locations, true, stage_bindless_obstacle);
}

}  // namespace ferry
