#include "spirv/uniformity.hpp"

#include <algorithm>

#include "spirv/dependence.hpp"

namespace ferry::spirv {
namespace {

using Class = spv::StorageClass;
using Ids = std::unordered_set<Id>;

/// Where values of the block can enter the stage: the block, varyings, and what shaders write to.
std::vector<Id> sources_of(std::span<const Shader> stages, const Shader& shader, Slot slot) {
  const Module& module = shader.parsed();
  const bool written = std::any_of(stages.begin(), stages.end(), writes_shared_memory);
  const bool from_vertex =
      shader.stage() != Stage::vertex &&
      (written || std::any_of(stages.begin(), stages.end(), [&](const Shader& each) {
         const Resource* block = each.resources().find(slot);
         return block && block->used_in != 0 && each.stage() != Stage::fragment;
       }));
  std::vector<Id> sources;
  for (const Variable& variable : shader.parsed_entry().variables)
    if (variable.slot == slot || (from_vertex && variable.storage == Class::Input))
      sources.push_back(variable.id);
  if (!written) return sources;

  for (const Instruction* each : code_of(module, shader.parsed_entry())) {
    if (each->op == Op::OpImageRead || each->op == Op::OpImageSparseRead)
      sources.push_back(each->result);
    for (const Id id : each->possible_ids())
      if (const auto storage = module.storage_of(id); storage && is_shared(*storage))
        sources.push_back(id);
  }
  return sources;
}

/// What may differ between the invocations of merged draws, though it is the same within each.
Ids varying_between_draws(std::span<const Shader> stages, const Shader& shader, Slot slot,
                          std::span<const Instruction* const> code) {
  std::vector<Id> sources = sources_of(stages, shader, slot);
  Ids varying = dependents(shader, sources);
  const auto branches = [&](const Instruction* each) {
    return (each->op == Op::OpBranchConditional || each->op == Op::OpSwitch) &&
           varying.contains((*each)[0]);
  };
  if (std::ranges::none_of(code, branches)) return varying;
  // After `if (layer != block.layer) discard;`, the input is uniform only because the block is.
  for (const Variable& variable : shader.parsed_entry().variables)
    if (variable.storage == Class::Input) sources.push_back(variable.id);
  return dependents(shader, std::move(sources));
}

bool is_opaque(const Instruction& type) {
  return among(type.op, Op::OpTypeImage, Op::OpTypeSampledImage) ||
         type.op == Op::OpTypeAccelerationStructureKHR;
}

/// Whether the access chain picks from an array of descriptors by one of `varying`.
bool picks_descriptor(const Module& module, const Instruction& chain, const Ids& varying) {
  Id type = module.pointee_of(chain[0]);
  const Instruction& element = module.without_arrays(type);
  const auto storage = module.storage_of(chain[0]);
  const bool is_buffer = (storage == Class::Uniform || storage == Class::StorageBuffer) &&
                         element.op == Op::OpTypeStruct &&
                         (module.decoration(element.result, spv::Decoration::Block) ||
                          module.decoration(element.result, spv::Decoration::BufferBlock));
  if (!is_buffer && !is_opaque(element)) return false;
  for (std::size_t index = 1; type != element.result; type = module.definition(type)[0])
    if (varying.contains(chain[index++])) return true;
  return false;
}

/// Whether it hands on a descriptor that it takes, without yet accessing the resource.
bool hands_on(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op;
  return instruction.is_access_chain() || op == Op::OpCopyObject || op == Op::OpSampledImage ||
         op == Op::OpImage || op == Op::OpImageTexelPointer ||
         (op == Op::OpLoad && is_opaque(module.definition(instruction.type)));
}

bool is_choice(Op op) { return op == Op::OpPhi || op == Op::OpSelect || op == Op::OpFunctionCall; }

/// Whether one feature of the device covers an array of that type: a sampler or a sampled texture.
bool is_sampled(const Module& module, const Instruction& type) {
  if (type.op == Op::OpTypeSampledImage) return is_sampled(module, module.definition(type[0]));
  return type.op == Op::OpTypeSampler ||
         (type.op == Op::OpTypeImage && type[5] == 1 && type[1] != word(spv::Dim::Buffer));
}

/// The textures that `varying` selects, if any is accessed without the NonUniform decoration.
/// Nothing if another resource is, or if one is chosen otherwise than by an index.
std::optional<std::vector<Id>> find_unmarked(const Module& module,
                                             std::span<const Instruction* const> code,
                                             const Ids& varying) {
  std::vector<Id> textures;
  Ids picked;
  Ids others;
  bool needs_marks = false;
  const auto pick = [&](Id id, bool is_texture) {
    if (picked.insert(id).second && is_texture) textures.push_back(id);
    if (!is_texture) others.insert(id);
  };
  for (const Instruction* each : code) {
    const bool is_descriptor = is_opaque(module.definition(each->type)) ||
                               module.storage_of(each->result) == Class::StorageBuffer;
    if (is_choice(each->op) && is_descriptor && varying.contains(each->result)) return std::nullopt;
    if (each->is_access_chain() && picks_descriptor(module, *each, varying))
      pick(each->result, is_sampled(module, module.without_arrays(module.pointee_of((*each)[0]))));
    for (const Id id : each->possible_ids()) {
      if (!picked.contains(id)) continue;
      const bool is_marked = module.decoration(id, spv::Decoration::NonUniform).has_value();
      if (hands_on(module, *each)) {
        pick(each->result, !others.contains(id));
      } else if (is_choice(each->op) || (!is_marked && others.contains(id))) {
        return std::nullopt;
      } else {
        needs_marks |= !is_marked;
      }
    }
  }
  if (!needs_marks) textures.clear();
  return textures;
}

bool indexes_push_block(const Module& module, const Instruction& chain, const Ids& varying) {
  return chain.is_access_chain() && module.storage_of(chain[0]) == Class::PushConstant &&
         varying.contains(chain.result);
}

}  // namespace

Uniformity find_uniformity(std::span<const Shader> stages, const Shader& shader, Slot slot,
                           bool can_mark) {
  // Each draw keeps an indirect command of its own, within which the draw index is uniform.
  if (is_mesh_stage(shader)) return {};
  const Module& module = shader.parsed();
  const auto code = code_of(module, shader.parsed_entry());
  const Ids varying = varying_between_draws(stages, shader, slot, code);
  auto unmarked = find_unmarked(module, code, varying);
  if (!unmarked || (!can_mark && !unmarked->empty())) {
    return {.obstacle =
                "indexes a descriptor array by a value that may come from the block, without "
                "marking the resource as nonuniform"};
  }
  for (const Instruction* each : code) {
    if (slot != push_slot && indexes_push_block(module, *each, varying))
      return {.obstacle = "indexes push constants by a value that may come from the block"};
    if (varying.contains(each->result) &&
        (module.decoration(each->result, spv::Decoration::Uniform) ||
         module.decoration(each->result, spv::Decoration::UniformId)))
      return {.obstacle = "decorates as uniform a value that may come from the block"};
  }
  return {*std::move(unmarked)};
}

}  // namespace ferry::spirv
