#include "plan/spirv_source.hpp"

#include <ferry/shader/rewrite.hpp>

#include <algorithm>
#include <bit>
#include <map>

#include "message.hpp"
#include "shader/arrangement.hpp"
#include "shader/members.hpp"
#include "spirv/entry_point.hpp"

namespace ferry {
namespace {

Result<void> check_stages(StageMask stages, DrawnBy drawn_by) {
  if ((stages & ray_tracing_stages) != 0) {
    if ((stages & ~ray_tracing_stages) != 0)
      return fail(ErrorCode::invalid_argument,
                  "ray tracing shaders can't share a program with graphics or compute shaders");
    if ((stages & mask_of(Stage::ray_generation)) == 0)
      return fail(ErrorCode::invalid_argument, "there is no ray generation shader");
    if (drawn_by == DrawnBy::host) return {};
    return fail(ErrorCode::invalid_argument,
                "a ray tracing program needs DrawnBy::host, since you trace after prepare()");
  }
  if ((stages & mask_of(Stage::compute)) != 0) {
    if (stages == mask_of(Stage::compute)) return {};
    return fail(ErrorCode::invalid_argument, "a compute shader must be its program's only stage");
  }
  if ((stages & mesh_stages) == 0) {
    if ((stages & mask_of(Stage::vertex)) != 0) return {};
    return fail(ErrorCode::invalid_argument, "there is no vertex shader");
  }
  if ((stages & mask_of(Stage::mesh)) == 0)
    return fail(ErrorCode::invalid_argument, "there is a task shader, but no mesh shader");
  if ((stages & ~(mesh_stages | mask_of(Stage::fragment))) == 0) return {};
  return fail(ErrorCode::invalid_argument,
              "a mesh shader can share a program only with a task and a fragment shader");
}

bool share_a_name(const std::vector<std::string>& first, const std::vector<std::string>& second) {
  return std::ranges::find_first_of(first, second) != first.end();
}

bool is_named(const Resource& resource) {
  return !resource.names.empty() || !resource.type_names.empty();
}

/// In one pipeline a slot is one thing, whatever its stages call it. But programs that were written
/// apart may well use a slot for two things, and in a family each would get the other's.
Result<void> check_same_things(const Interface& earlier, const Interface& later) {
  for (const Resource& resource : later.resources) {
    const Resource* other = earlier.find(resource.slot);
    if (other == nullptr || other->used_in == 0 || resource.used_in == 0 || !is_named(*other) ||
        !is_named(resource) || share_a_name(other->names, resource.names) ||
        share_a_name(other->type_names, resource.type_names)) {
      continue;
    }
    return fail(ErrorCode::stage_conflict, to_string(resource),
                " is in the slot of an earlier program's ", to_string(*other),
                "; in a family they are one thing, so give them one name or different slots");
  }
  return {};
}

/// Whether a descriptor of kind `own` serves a shader that declares `wanted`.
bool serves(ResourceKind own, ResourceKind wanted) {
  return own == wanted ||
         (own == ResourceKind::combined_image_sampler &&
          (wanted == ResourceKind::sampler || wanted == ResourceKind::sampled_image));
}

/// Puts `declared` into `all`, or its name and count into the resource that is at its slot.
Result<Resource*> add_resource(Interface& all, const Resource& declared) {
  const auto place = std::ranges::lower_bound(all.resources, declared.slot, {}, &Resource::slot);
  const auto other = std::ranges::find_if(all.resources, [&](const Resource& each) {
    return each.slot != declared.slot && share_a_name(each.names, declared.names);
  });
  if (other != all.resources.end()) {
    return fail(ErrorCode::ambiguous, to_string(declared), " has the name of ", to_string(*other));
  }
  if (place == all.resources.end() || place->slot != declared.slot)
    return &*all.resources.insert(place, declared);
  std::erase(place->names, declared.names.front());
  place->names.insert(place->names.begin(), declared.names.front());
  return &*place;
}

Result<void> add_slot(Interface& all, const SlotDeclaration& slot) {
  Resource declared{slot.kind, slot.slot, slot.count, {slot.name}};
  const bool is_uniform = slot.kind == ResourceKind::uniform_block;
  if (slot.name.empty() || slot.count == 0 || slot.slot == push_slot ||
      slot.kind == ResourceKind::push_block)
    return fail(ErrorCode::invalid_argument, "it needs a name, a count, a set and a binding");
  if (is_uniform || slot.kind == ResourceKind::storage_block)
    declared.block = ShaderType{.kind = ShaderType::Kind::structure};
  if (declared.block && (!slot.type.empty() || (is_uniform && all.find(slot.slot) == nullptr))) {
    const auto type = slot.type.description();
    auto shape = type ? shape_of(**type) : type.error();
    if (!shape) return shape.error();
    if (auto done = arrange(*shape, is_uniform); !done) return done;
    declared.block = *std::move(shape);
  }
  const auto added = add_resource(all, declared);
  if (!added) return added.error();
  Resource& resource = **added;
  if (!serves(slot.kind, resource.kind)) {
    return fail(ErrorCode::type_mismatch, "it is declared as a ", to_string(slot.kind),
                ", but the shaders have ", to_string(resource));
  }
  resource.kind = slot.kind;
  resource.count = std::max(resource.count, slot.count);
  return {};
}

}  // namespace

Result<SpirvSource> SpirvSource::read(DrawnBy drawn_by, std::span<const ShaderCode> stages,
                                      Language if_stripped) {
  SpirvSource program{drawn_by};
  for (std::size_t i = 0; i < stages.size(); ++i) {
    auto shader = Shader::read(stages[i], if_stripped);
    if (!shader) return within(shader.error(), "shader ", i);
    if ((program.declared.stages & mask_of(shader->stage()) & ~ray_tracing_stages) != 0) {
      return fail(ErrorCode::invalid_argument, "there are two ", to_string(shader->stage()),
                  " shaders");
    }
    auto merged = merge_views(program.declared, shader->resources());
    if (!merged) return merged.error();
    program.declared = *std::move(merged);
    program.stages.push_back(*std::move(shader));
  }
  if (auto whole = check_stages(program.declared.stages, drawn_by); !whole) return whole.error();
  if (drawn_by == DrawnBy::ferry && program.first_stage() == FirstStage::nv_mesh) {
    return fail(ErrorCode::invalid_argument,
                "shaders of VK_NV_mesh_shader need DrawnBy::host; ferry draws those of "
                "VK_EXT_mesh_shader");
  }
  return program;
}

FirstStage SpirvSource::first_stage() const {
  if ((declared.stages & mesh_stages) == 0) return FirstStage::vertex;
  for (const Shader& stage : stages) {
    if (stage.stage() != Stage::fragment && !spirv::is_mesh_stage(stage))
      return FirstStage::nv_mesh;
  }
  return (declared.stages & mask_of(Stage::task)) != 0 ? FirstStage::task : FirstStage::mesh;
}

std::uint32_t SpirvSource::fixed_length(Slot slot) const {
  std::uint32_t length = 1;
  for (const Shader& stage : stages) {
    const Resource* view = stage.resources().find(slot);
    if (view != nullptr && view->used_in != 0) length = std::max(length, view->count);
  }
  return length;
}

Result<void> SpirvSource::follow(const Schema& schema) {
  for (Shader& stage : stages) {
    std::vector<PlacedBlock> blocks;
    std::vector<PlacedBlock> unread;
    for (const Schema::Block& block : schema.blocks()) {
      const Resource* view = stage.resources().find(schema.resource_of(block).slot);
      if (!block.is_by_name || view == nullptr || !view->block) continue;
      auto placed = place_in(block.block, *view->block);
      if (!placed && view->used_in == 0) continue;
      if (!placed)
        return within(placed.error(), to_string(stage.stage()), " stage: ", to_string(*view));
      (view->used_in != 0 ? blocks : unread).push_back({view->slot, *std::move(placed)});
    }
    auto moved = move_members(stage, blocks);
    if (!moved && !unread.empty()) {
      // A block that is not read may have to follow a struct that it shares with one that is.
      blocks.insert(blocks.end(), unread.begin(), unread.end());
      if (auto with_unread = move_members(stage, blocks)) moved = std::move(with_unread);
    }
    if (!moved) return within(moved.error(), to_string(stage.stage()), " stage");
    stage = *std::move(moved);
  }
  return {};
}

Result<Interface> merge_programs(std::span<const SpirvSource> programs) {
  Interface all;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    auto merged = merge_views(all, programs[i].declared);
    if (!merged) return about_program(merged.error(), i, programs.size());
    if (auto same = check_same_things(all, programs[i].declared); !same)
      return about_program(same.error(), i, programs.size());
    all = *std::move(merged);
  }
  return all;
}

Result<void> add_declared(Interface& all, std::span<const BlockDeclaration> blocks,
                          std::span<const SlotDeclaration> resources) {
  for (const BlockDeclaration& block : blocks) {
    if (!block.slot || block.name.empty()) continue;
    const bool is_storage =
        block.is_storage || (block.type != nullptr && has_sequence(*block.type));
    const auto added =
        add_resource(all, {.kind = *block.slot == push_slot ? ResourceKind::push_block
                                   : is_storage             ? ResourceKind::storage_block
                                                            : ResourceKind::uniform_block,
                           .slot = *block.slot,
                           .names = {block.name},
                           .block = ShaderType{.kind = ShaderType::Kind::structure}});
    if (!added) return added.error();
    if (block.is_writable && (*added)->kind == ResourceKind::storage_block)
      (*added)->writable_in |= mask_of(Stage::compute);
  }
  for (const SlotDeclaration& resource : resources) {
    const bool is_twice =
        std::ranges::count(resources, resource.slot, &SlotDeclaration::slot) > 1 ||
        std::ranges::count(blocks, std::optional(resource.slot), &BlockDeclaration::slot) != 0;
    const auto added = is_twice ? fail(ErrorCode::invalid_argument, "its slot is declared twice")
                                : add_slot(all, resource);
    if (!added) return within(added.error(), "resource '", resource.name, "'");
  }
  return {};
}

Result<void> give_lengths(Interface& all, std::span<const ArrayLength> lengths,
                          std::span<const SlotDeclaration> declared, bool is_reload) {
  std::map<Slot, std::uint32_t> known;
  for (const SlotDeclaration& slot : declared) {
    if (slot.count != 1) known[slot.slot] = slot.count;
  }
  for (const ArrayLength& given : lengths) {
    const std::string label = given.slot
                                  ? text("set ", given.slot->set, ", binding ", given.slot->binding)
                                  : text("'", given.name, "'");
    if (given.length == 0)
      return fail(ErrorCode::invalid_argument, "the array length for ", label, " is 0");
    bool is_found = false;
    for (Resource& resource : all.resources) {
      if (given.slot ? resource.slot != *given.slot
                     : !share_a_name(resource.names, {given.name}) &&
                           !share_a_name(resource.type_names, {given.name}))
        continue;
      is_found = true;
      if (const std::uint32_t other = known.emplace(resource.slot, given.length).first->second;
          other != given.length)
        return fail(ErrorCode::invalid_argument, to_string(resource), " was given two lengths, ",
                    other, " and ", given.length);
      const bool is_declared =
          std::ranges::count(declared, resource.slot, &SlotDeclaration::slot) != 0;
      const bool may_be_array =
          resource.is_array || resource.count != 1 || (is_declared && resource.declared_in == 0);
      if (!may_be_array && !is_reload)
        return fail(ErrorCode::type_mismatch, "there is an array length for ", to_string(resource),
                    ", which is no array");
      if (resource.count == 0 || is_declared)
        resource.count = std::max(resource.count, given.length);
    }
    if (!is_found && !is_reload)
      return fail(ErrorCode::not_found, "there is an array length for ", label,
                  ", which no shader declares");
  }
  return {};
}

bool reads_attributes(const Shader& shader) {
  return shader.stage() == Stage::vertex &&
         std::ranges::any_of(shader.parsed_entry().variables, [&](const spirv::Variable& variable) {
           return variable.storage == spv::StorageClass::Input && variable.used &&
                  !shader.parsed().decoration(variable.id, spv::Decoration::BuiltIn);
         });
}

Result<void> check_belongs(const ProgramLayout& layout, const Resource& read) {
  const Schema& schema = layout.schema;
  const Resource* own = schema.all().find(read.slot);
  // Names are free, but one that the layout has elsewhere shows a binding that moved.
  for (const std::string& name : read.names) {
    const std::uint32_t named = schema.resource_id(name);
    if (named == no_id || &schema.resources()[named] == own) continue;
    return fail(ErrorCode::stage_conflict, "the shaders read ", to_string(read),
                ", but the layout has ", to_string(schema.resources()[named]));
  }
  if (own == nullptr || own->used_in == 0) {
    return fail(ErrorCode::not_found, "the shaders read ", to_string(read),
                ", which the layout does not declare");
  }
  if (!serves(own->kind, read.kind) || read.count > own->count) {
    return fail(ErrorCode::type_mismatch, "the shaders read ",
                read.count != 0 ? text(read.count) : "an array", " of ", to_string(read),
                ", but the layout has ", own->count, " of ", to_string(*own));
  }
  if (const StageMask others = read.used_in & ~own->used_in; others != 0) {
    return fail(ErrorCode::unsupported, "the ",
                to_string(static_cast<Stage>(std::countr_zero(others))), " stage reads ",
                to_string(read), ", and is not among the layout's LayoutInfo::stages");
  }
  const bool is_block = schema.block_of(schema.resource_id(read.slot)).has_value();
  if (is_block && read.writable_in != 0 && own->writable_in == 0) {
    return fail(ErrorCode::type_mismatch, "the shaders may write ", to_string(read),
                "; make it readonly there, or declare it with in_storage_at(slot, true)");
  }
  if (!is_block && read.kind == ResourceKind::uniform_block &&
      read.block->size() > own->block->size()) {
    return fail(ErrorCode::type_mismatch, "the shaders read ", read.block->size(), " bytes of ",
                to_string(read), ", but the layout declares ", own->block->size());
  }
  return {};
}

bool is_same_view(const Resource& own, const Resource& view) {
  if (own.conflict || view.conflict) return false;
  const auto placed = place_in(*own.block, *view.block);
  return placed && same_layout(*placed, *view.block);
}

}  // namespace ferry
