#include <ferry/shader/rewrite.hpp>

#include <algorithm>
#include <set>

#include "message.hpp"
#include "shader/block_uses.hpp"
#include "shader/locations.hpp"
#include "shader/members.hpp"
#include "shader/move_to_record.hpp"

namespace ferry {
namespace {

using namespace spirv;

/// The block keeps its type and its id; only the storage class of the pointers changes.
void move_to_push(const Shader& shader, Slot slot, StageEditor& editor) {
  constexpr auto storage = spv::StorageClass::PushConstant;
  const Module& module = shader.parsed();
  const BlockUses uses = find_uses(shader, slot);
  const Id id = uses.variable ? uses.variable->id : 0;
  editor.remove_variables(slot, id);
  if (!uses.variable) return;

  for (const Instruction& global : module.globals())
    if (global.is_annotation() && global.op != Op::OpName && global[0] == id) editor.remove(global);
  // Debug information may refer to the variable, so it stays in place, after a type of its own.
  const Instruction& variable = module.definition(id);
  const Id type =
      editor.compute_before(variable, Op::OpTypePointer, 0, {word(storage), uses.variable->type});
  editor.replace(variable, {Op::OpVariable, type, id, {word(storage)}});
  for (const Instruction* use : uses.instructions) {
    if (!makes_pointer(*use)) continue;
    // A copy must have the very type of its operand.
    const Id pointee = module.pointee_of(use->result);
    Instruction changed = *use;
    changed.type = pointee == uses.variable->type ? type : editor.pointer_type(storage, pointee);
    editor.replace(*use, std::move(changed));
  }
}

std::string name_at(std::span<const Shader> stages, Slot slot) {
  for (const Shader& shader : stages)
    if (const Resource* resource = shader.resources().find(slot)) return to_string(*resource);
  return to_string(
      Resource{.kind = slot == push_slot ? ResourceKind::push_block : ResourceKind::uniform_block,
               .slot = slot});
}

/// Requires that the field's block has no obstacle.
Result<void> check_field(const Shader& shader, const RecordLayout& record, std::size_t index) {
  const RecordLayout::Field& field = record.fields[index];
  const Resource* resource = shader.resources().find(field.block);
  if (!resource) return {};
  const std::uint32_t alignment = storage_alignment(*resource->block);
  const std::uint32_t size = resource->block->size();
  const bool last = index + 1 == record.fields.size();
  const std::uint32_t end = last ? record.stride : record.fields[index + 1].offset;
  if (field.offset % alignment == 0 && record.stride % alignment == 0 && field.offset < end &&
      size <= end - field.offset && end <= record.stride)
    return {};
  return fail(ErrorCode::invalid_argument, to_string(*resource), " needs ", size,
              " bytes aligned to ", alignment, ", but has offsets ", field.offset, " to ", end,
              " in a record with stride ", record.stride);
}

Result<void> check_record(std::span<const Shader> stages, const Rewrite& moves) {
  const RecordLayout& record = *moves.record;
  std::set<Slot> moved;
  if (moves.push) moved.insert(*moves.push);
  for (std::size_t index = 0; index < record.fields.size(); ++index) {
    const Slot slot = record.fields[index].block;
    if (!moved.insert(slot).second)
      return fail(ErrorCode::invalid_argument, name_at(stages, slot), " is moved twice");
    if (const auto reason = batch_obstacle(stages, slot, moves.varying_locations))
      return fail(ErrorCode::route_unavailable, name_at(stages, slot),
                  " can't take the batch route: ", *reason);
    for (const Shader& shader : stages)
      if (auto fits = check_field(shader, record, index); !fits) return fits;
  }
  if (record.slot == push_slot)
    return fail(ErrorCode::invalid_argument, "the records need a set and a binding");
  for (const Shader& shader : stages)
    if (const Resource* other = shader.resources().find(record.slot);
        other && !moved.contains(record.slot))
      return fail(ErrorCode::invalid_argument, "the records' slot is taken by ", to_string(*other));
  return {};
}

/// Whether `shader` is among the `stages` of any block in the record.
bool has_field(const Shader& shader, const RecordLayout& record, StageMask Resource::*stages) {
  return std::any_of(record.fields.begin(), record.fields.end(), [&](const auto& field) {
    const Resource* block = shader.resources().find(field.block);
    return block && block->*stages != 0;
  });
}

Words rewrite_stage(const Shader& shader, const Rewrite& moves,
                    std::optional<std::uint32_t> location) {
  const bool pushes = moves.push && moves.push != push_slot && shader.resources().find(*moves.push);
  const bool batches = moves.record && (has_field(shader, *moves.record, &Resource::declared_in) ||
                                        (location && shader.stage() == Stage::vertex));
  if (!pushes && !batches) return {shader.words().begin(), shader.words().end()};
  StageEditor editor(shader);
  if (pushes) move_to_push(shader, *moves.push, editor);
  if (batches) move_to_record(shader, *moves.record, location, editor);
  return editor.finish();
}

}  // namespace

Result<std::vector<std::vector<std::uint32_t>>> rewrite(std::span<const Shader> stages,
                                                        const Rewrite& moves) {
  if (const auto reason = moves.push ? push_obstacle(stages, *moves.push) : std::nullopt)
    return fail(ErrorCode::route_unavailable, name_at(stages, *moves.push),
                " can't take the push route: ", *reason);
  std::optional<std::uint32_t> location;
  if (moves.record) {
    if (auto checked = check_record(stages, moves); !checked) return checked.error();
    for (const Shader& shader : stages)
      if (shader.stage() == Stage::fragment && has_field(shader, *moves.record, &Resource::used_in))
        location = free_location(stages, moves.varying_locations);
  }
  std::vector<Words> modules;
  modules.reserve(stages.size());
  for (const Shader& shader : stages) modules.push_back(rewrite_stage(shader, moves, location));
  return modules;
}

}  // namespace ferry
