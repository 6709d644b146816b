#include <ferry/shader/rewrite.hpp>

#include <algorithm>
#include <set>

#include "align.hpp"
#include "message.hpp"
#include "shader/members.hpp"
#include "spirv/block_uses.hpp"
#include "spirv/locations.hpp"
#include "spirv/mesh_stages.hpp"
#include "spirv/move_to_array.hpp"
#include "spirv/move_to_record.hpp"
#include "spirv/uniformity.hpp"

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
  if (!resource || resource->used_in == 0) return {};
  const std::uint32_t alignment = storage_alignment(*resource->block);
  std::uint64_t size = resource->block->size();
  if (ends_in_runtime_array(*resource->block)) {
    const std::uint64_t members_end =
        std::uint64_t{field.offset} + resource->block->members.back().offset;
    if (!field.span || *field.span % alignment != 0 || *field.span < members_end ||
        field.block == record.slot) {
      return fail(
          ErrorCode::invalid_argument, to_string(*resource),
          " has a runtime array, which needs its slot and an aligned span after its members");
    }
    size = std::uint64_t{*field.span} + sizeof(ArraySpan) - field.offset;
  }
  const bool last = index + 1 == record.fields.size();
  const std::uint32_t end =
      last ? record.instances.value_or(record.stride) : record.fields[index + 1].offset;
  if (field.offset % alignment == 0 && record.stride % alignment == 0 && field.offset < end &&
      size <= end - field.offset && end <= record.stride)
    return {};
  return fail(ErrorCode::invalid_argument, to_string(*resource), " needs ", size,
              " bytes aligned to ", alignment, ", but has offsets ", field.offset, " to ", end,
              " in a record with stride ", record.stride);
}

bool can_mark(const Rewrite& moves) {
  return moves.marks_nonuniform || (moves.materials && moves.materials->array);
}

/// Checks each move against the stages, and all against each other.
class MoveChecker {
 public:
  MoveChecker(std::span<const Shader> stages, const Rewrite& moves)
      : stages_(stages), moves_(moves) {}

  Result<void> check() {
    if (moves_.push) moved_.insert(*moves_.push);
    if (moves_.record)
      if (auto fine = check(*moves_.record); !fine) return fine;
    if (const auto& table = moves_.materials) {
      added_.push_back(table->links);
      if (auto fine = check(table->rows); !fine) return fine;
      if (auto fine = table->array ? check(*table->array, table->rows) : Result<void>(); !fine)
        return fine;
    }
    for (const Slot slot : added_)
      if (auto vacant = check_vacant(slot); !vacant) return vacant;
    return {};
  }

 private:
  Result<void> check(const RecordLayout& record) {
    added_.push_back(record.slot);
    if (const auto start = record.instances;
        start &&
        (*start % 4 != 0 || std::uint64_t{*start} + sizeof(InstanceStart) > record.stride)) {
      return fail(ErrorCode::invalid_argument, "the start of the instances does not fit at offset ",
                  *start, " of a record with stride ", record.stride);
    }
    for (std::size_t index = 0; index < record.fields.size(); ++index) {
      const Slot slot = record.fields[index].block;
      const auto obstacle =
          batch_obstacle(stages_, slot, moves_.varying_locations, can_mark(moves_));
      if (auto moved = note(slot, obstacle); !moved) return moved;
      for (const Shader& shader : stages_)
        if (auto fits = check_field(shader, record, index); !fits) return fits;
    }
    return {};
  }

  Result<void> check(const TextureArray& array, const RecordLayout& rows) {
    if (array.elements_offset % 4 != 0 ||
        array.elements_offset + 4 * array.textures.size() > rows.stride) {
      return fail(ErrorCode::invalid_argument, "the elements of ", array.textures.size(),
                  " textures don't fit at offset ", array.elements_offset, " of a row with stride ",
                  rows.stride);
    }
    for (const RecordLayout::Field& field : rows.fields) {
      for (const Shader& shader : stages_) {
        const Resource* block = shader.resources().find(field.block);
        if (block != nullptr && block->used_in != 0 &&
            field.offset + block->block->size() > array.elements_offset)
          return fail(ErrorCode::invalid_argument, to_string(*block),
                      " reaches past the textures' elements in its row");
      }
    }
    added_.push_back(array.slot);
    for (const Slot slot : array.textures)
      if (auto moved = note(slot, bindless_obstacle(stages_, slot, moves_.varying_locations));
          !moved)
        return moved;
    return {};
  }

  Result<void> note(Slot slot, const std::optional<std::string>& obstacle) {
    if (!moved_.insert(slot).second)
      return fail(ErrorCode::invalid_argument, name_at(stages_, slot), " is moved twice");
    if (obstacle)
      return fail(ErrorCode::route_unavailable, name_at(stages_, slot),
                  " can't take the batch route: ", *obstacle);
    return {};
  }

  [[nodiscard]] Result<void> check_vacant(Slot slot) const {
    if (slot == push_slot || std::ranges::count(added_, slot) != 1)
      return fail(ErrorCode::invalid_argument, "the records need a set and a binding of their own");
    for (const Shader& shader : stages_)
      if (const Resource* other = shader.resources().find(slot);
          other && other->used_in != 0 && !moved_.contains(slot))
        return fail(ErrorCode::invalid_argument, "the records' slot is taken by ",
                    to_string(*other));
    return {};
  }

  std::span<const Shader> stages_;
  const Rewrite& moves_;
  std::set<Slot> moved_;
  std::vector<Slot> added_;
};

/// Whether `shader` is among the `stages` of anything that the instance index is to select.
bool is_among(const Shader& shader, const Rewrite& moves, StageMask Resource::*stages) {
  return std::ranges::any_of(moves.instanced(), [&](Slot slot) {
    const Resource* resource = shader.resources().find(slot);
    return resource && resource->*stages != 0;
  });
}

/// Whether Rewrite::always_sends_index applies. A fragment stage is then given the input too, since
/// validation layers warn of an output that nothing takes.
bool sends_unasked(std::span<const Shader> stages, const Rewrite& moves) {
  return moves.always_sends_index && std::ranges::all_of(stages, [&](const Shader& shader) {
           return shader.stage() == Stage::vertex ? is_among(shader, moves, &Resource::used_in)
                                                  : shader.stage() == Stage::fragment &&
                                                        !removal_obstacle(shader, std::nullopt);
         });
}

/// Nothing unless the program has a mesh stage, and reads something that the index selects.
Result<std::optional<MeshIndexPath>> find_mesh_path(std::span<const Shader> stages,
                                                    const Rewrite& moves,
                                                    std::optional<std::uint32_t> location) {
  StageMask readers = 0;
  for (const Shader& shader : stages)
    if (is_among(shader, moves, &Resource::used_in)) readers |= mask_of(shader.stage());
  if (readers == 0 || std::ranges::none_of(stages, is_mesh_stage))
    return std::optional<MeshIndexPath>();
  std::optional<Slot> pushed = moves.push;
  if (!pushed && std::ranges::count(moves.instanced(), push_slot) == 0) pushed = push_slot;
  std::uint32_t least = 0;
  for (const Shader& shader : stages) {
    const Resource* block = pushed ? shader.resources().find(*pushed) : nullptr;
    if (block != nullptr && block->used_in != 0)
      least = std::max(least, first_draw_offset_after(*block->block));
  }
  const std::uint32_t offset = moves.first_draw_offset.value_or(least);
  if (offset % 4 != 0 || offset < least) {
    return fail(ErrorCode::invalid_argument, "the first draw's index has offset ", offset,
                " in the push constants, and needs a multiple of 4 from ", least, " on");
  }
  return std::optional(MeshIndexPath{offset, pushed, readers != mask_of(Stage::task), location});
}

void move_to_instances(std::span<const Shader> stages, const Shader& shader, const Rewrite& moves,
                       std::optional<std::uint32_t> location,
                       const std::optional<MeshIndexPath>& mesh_path, StageEditor& editor) {
  const auto& table = moves.materials;
  DrawIndex index(shader, editor, table ? std::optional(table->links) : std::nullopt);
  const bool reads = is_among(shader, moves, &Resource::used_in);
  const bool takes_instance = shader.stage() == Stage::vertex && (location || reads);
  std::vector<RecordWord> start_words;
  if (takes_instance) {
    if (const auto offset = moves.record ? moves.record->instances : std::nullopt)
      start_words = {{"ferry_first_instance", *offset}, {"ferry_base_instance", *offset + 4}};
    index.take_from_instance(location, !start_words.empty());
  } else if (location && shader.stage() == Stage::fragment) {
    index.receive(*location);
  } else if (mesh_path && is_mesh_stage(shader)) {
    pass_mesh_index(stages, shader, *mesh_path, index, editor);
  }
  const bool loads_vectors = moves.loads_vectors && shader.stage() == Stage::fragment;
  std::vector<Id> start;
  if (moves.record) {
    start =
        move_to_record(shader, {*moves.record, "ferry_records", &DrawIndex::record, loads_vectors},
                       index, editor, start_words);
  }
  if (takes_instance) index.restore_draw_parameters(start);
  if (!table) return;
  const std::vector<Id> elements = move_to_record(
      shader, {table->rows, "ferry_materials", &DrawIndex::material, loads_vectors}, index, editor,
      table->array ? texture_elements(shader, *table->array) : std::vector<RecordWord>());
  if (table->array) move_to_array(shader, *table->array, elements, index.first_statement(), editor);
}

/// The textures of `shader` that the moves leave no longer the same for a whole draw.
std::vector<Id> unmarked_textures(std::span<const Shader> stages, const Shader& shader,
                                  const Rewrite& moves) {
  const auto has_array = [](const Resource& each) { return !each.block && each.count != 1; };
  std::vector<Id> all;
  if (!can_mark(moves) || std::ranges::none_of(shader.resources().resources, has_array)) return all;
  for (const Slot slot : moves.instanced()) {
    const auto reads = [&](const Shader& each) {
      const Resource* moved = each.resources().find(slot);
      return moved != nullptr && moved->used_in != 0;
    };
    if (std::ranges::none_of(stages, reads)) continue;
    const std::vector<Id> own = find_uniformity(stages, shader, slot, true).unmarked_textures;
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

Words rewrite_stage(std::span<const Shader> stages, const Shader& shader, const Rewrite& moves,
                    std::optional<std::uint32_t> location,
                    const std::optional<MeshIndexPath>& mesh_path) {
  const bool pushes = moves.push && moves.push != push_slot && shader.resources().find(*moves.push);
  const bool batches =
      is_among(shader, moves, &Resource::declared_in) || (mesh_path && is_mesh_stage(shader)) ||
      (location && (shader.stage() == Stage::vertex || shader.stage() == Stage::fragment));
  const std::vector<Id> unmarked = unmarked_textures(stages, shader, moves);
  if (!pushes && !batches && unmarked.empty())
    return {shader.words().begin(), shader.words().end()};
  StageEditor editor(shader);
  for (const Id texture : unmarked) editor.mark_nonuniform(texture);
  if (pushes) move_to_push(shader, *moves.push, editor);
  if (batches) move_to_instances(stages, shader, moves, location, mesh_path, editor);
  return editor.finish();
}

}  // namespace

// No member may lie in the padding that follows an array or a struct.
std::uint32_t first_draw_offset_after(const ShaderType& pushed) {
  return align_up(pushed.size(), std::max(storage_alignment(pushed), 16U));
}

std::vector<Slot> Rewrite::instanced() const {
  std::vector<Slot> slots;
  if (materials && materials->array) slots = materials->array->textures;
  for (const RecordLayout* each :
       {record ? &*record : nullptr, materials ? &materials->rows : nullptr})
    for (std::size_t i = 0; each != nullptr && i < each->fields.size(); ++i)
      slots.push_back(each->fields[i].block);
  return slots;
}

Result<std::vector<std::vector<std::uint32_t>>> rewrite(std::span<const Shader> stages,
                                                        const Rewrite& moves) {
  if (const auto reason = moves.push ? push_obstacle(stages, *moves.push) : std::nullopt)
    return fail(ErrorCode::route_unavailable, name_at(stages, *moves.push),
                " can't take the push route: ", *reason);
  if (auto checked = MoveChecker(stages, moves).check(); !checked) return checked.error();
  std::optional<std::uint32_t> location;
  const auto needs_index = [&](const Shader& shader) {
    return shader.stage() == Stage::fragment && is_among(shader, moves, &Resource::used_in);
  };
  if (std::ranges::any_of(stages, needs_index) || sends_unasked(stages, moves))
    location = free_location(stages, moves.varying_locations);
  const auto mesh_path = find_mesh_path(stages, moves, location);
  if (!mesh_path) return mesh_path.error();
  std::vector<Words> modules;
  modules.reserve(stages.size());
  for (const Shader& shader : stages)
    modules.push_back(rewrite_stage(stages, shader, moves, location, *mesh_path));
  return modules;
}

}  // namespace ferry
