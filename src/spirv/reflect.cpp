#include "spirv/reflect.hpp"

#include <algorithm>

#include "message.hpp"
#include "shader/members.hpp"
#include "spirv/limits.hpp"
#include "spirv/merge.hpp"
#include "spirv/type_reader.hpp"

namespace ferry::spirv {
namespace {

ResourceKind image_kind(const Instruction& image) {
  const bool storage = image[5] == 2;  // "Sampled": 1 with a sampler, 2 without
  if (image[1] == word(spv::Dim::SubpassData)) return ResourceKind::input_attachment;
  if (image[1] == word(spv::Dim::Buffer))
    return storage ? ResourceKind::storage_texel_buffer : ResourceKind::uniform_texel_buffer;
  return storage ? ResourceKind::storage_image : ResourceKind::sampled_image;
}

std::optional<ResourceKind> kind_of(const Module& module, spv::StorageClass storage,
                                    const Instruction& type) {
  if (storage != spv::StorageClass::UniformConstant) {
    if (type.op != Op::OpTypeStruct) return std::nullopt;
    if (storage == spv::StorageClass::PushConstant) return ResourceKind::push_block;
    const bool is_storage = storage == spv::StorageClass::StorageBuffer ||
                            module.decoration(type.result, spv::Decoration::BufferBlock);
    return is_storage ? ResourceKind::storage_block : ResourceKind::uniform_block;
  }
  switch (type.op) {
    case Op::OpTypeSampler:
      return ResourceKind::sampler;
    case Op::OpTypeImage:
      return image_kind(type);
    case Op::OpTypeSampledImage:
      if (image_kind(module.definition(type[0])) == ResourceKind::uniform_texel_buffer)
        return ResourceKind::uniform_texel_buffer;
      return ResourceKind::combined_image_sampler;
    case Op::OpTypeAccelerationStructureKHR:
      return ResourceKind::acceleration_structure;
    default:
      return std::nullopt;
  }
}

/// What a copy costs, in members.
std::size_t weight(std::span<const std::string> names) {
  std::size_t bytes = 0;
  for (const std::string& name : names) bytes += sizeof(std::string) + name.size();
  return bytes / sizeof(ShaderMember);
}

std::size_t weight(const ShaderType& type) {
  std::size_t sum = 1 + weight({&type.name, 1});
  for (const ShaderMember& member : type.members) sum += weight(member.names) + weight(member.type);
  return sum;
}

std::size_t weight(const Resource& resource) {
  return weight(resource.names) + weight(resource.type_names) +
         (resource.block ? weight(*resource.block) : 0);
}

class Reflector {
 public:
  Reflector(const Module& module, Stage stage, Dialect dialect, Constants constants)
      : module_(module), stage_(mask_of(stage)), types_(module, dialect, std::move(constants)) {}

  /// The variables of one slot as one resource. Requires that the used ones come first.
  Result<Resource> read_slot(std::span<const Variable> aliases) {
    auto joined = read(aliases.front());
    for (const Variable& variable : aliases.subspan(1)) {
      if (!joined) break;
      auto alias = read(variable);
      if (!alias) return alias;
      merged_weight_ += weight(*joined);
      if (merged_weight_ > max_merged_nodes)
        return fail(ErrorCode::limit_exceeded, "merging the variables that share a slot with ",
                    to_string(*alias), " would visit more than ", max_merged_nodes, " members");
      auto merged = merge_resources(*joined, *alias);
      if (!merged && !variable.used) continue;  // what is never read can't conflict
      if (!merged && alias->kind == ResourceKind::storage_block) {
        alias->block.reset();  // viewing one buffer as several types is a common idiom
        merged = merge_resources(*joined, *alias);
      }
      if (!merged)
        return fail(ErrorCode::unsupported, to_string(*joined), " shares its slot with ",
                    to_string(*alias), ": ", merged.error().message);
      joined = std::move(merged);
    }
    if (joined) joined->assumed_constants = types_.take_assumed();
    return joined;
  }

 private:
  Result<Resource> read(const Variable& variable) {
    const Instruction& type = module_.without_arrays(variable.type);
    const auto kind = kind_of(module_, variable.storage, type);
    if (!kind)
      return fail(ErrorCode::unsupported, "variable %", variable.id, " '",
                  module_.name(variable.id), "' is a kind of resource that ferry does not know");
    Resource resource{.kind = *kind,
                      .slot = *variable.slot,
                      .declared_in = stage_,
                      .used_in = variable.used ? stage_ : 0};
    add_name(resource.names, module_.name(variable.id));
    const auto count = descriptor_count(variable.type, type.result);
    if (!count) return within(count.error(), to_string(resource));
    resource.count = *count;
    resource.is_array = variable.type != type.result;
    if (type.op != Op::OpTypeStruct) return resource;

    auto block = types_.block(type);
    if (!block) return within(block.error(), to_string(resource));
    add_name(resource.type_names, block->name);
    resource.block = std::move(*block);
    if (kind == ResourceKind::storage_block && !is_read_only(variable.id, type)) {
      resource.writable_in = resource.used_in;
    }
    return resource;
  }

  [[nodiscard]] bool is_read_only(Id variable, const Instruction& block) const {
    if (module_.decoration(variable, spv::Decoration::NonWritable)) return true;
    for (std::uint32_t member = 0; member < block.operands.size(); ++member) {
      if (!module_.decoration({block.result, member}, spv::Decoration::NonWritable)) return false;
    }
    return true;
  }

  Result<std::uint32_t> descriptor_count(Id type, Id element) {
    std::uint64_t count = 1;
    for (; type != element; type = module_.definition(type)[0]) {
      const auto length = types_.length(module_.definition(type));
      if (!length) return length.error();
      count *= *length;
      if (count > UINT32_MAX)
        return fail(ErrorCode::limit_exceeded, "it has more than ", UINT32_MAX, " descriptors");
    }
    return static_cast<std::uint32_t>(count);
  }

  const Module& module_;
  StageMask stage_;
  TypeReader types_;
  std::size_t merged_weight_ = 0;
};

}  // namespace

Result<Interface> reflect(const Module& module, const EntryPoint& entry, const ShaderCode& code,
                          Language if_stripped) {
  auto constants = evaluate_constants(module, code.constants);
  if (!constants) return constants.error();
  std::map<Slot, std::vector<Variable>> slots;
  for (const bool used : {true, false})
    for (const Variable& variable : entry.variables)
      if (variable.slot && variable.used == used) slots[*variable.slot].push_back(variable);

  Reflector reflector(module, entry.stage, dialect_of(module, code.language, if_stripped),
                      std::move(*constants));
  Interface declared{.stages = mask_of(entry.stage)};
  for (const auto& [slot, aliases] : slots) {
    if (aliases.size() > max_variables_in_slot)
      return fail(ErrorCode::limit_exceeded, aliases.size(), " variables share set ", slot.set,
                  ", binding ", slot.binding, ", and the limit is ", max_variables_in_slot);
    auto resource = reflector.read_slot(aliases);
    if (!resource) return resource.error();
    declared.resources.push_back(std::move(*resource));
  }
  return declared;
}

Result<std::vector<Resource>> reflect_as_written(const Module& module,
                                                 std::span<const Variable> variables) {
  auto constants = evaluate_constants(module, {});
  if (!constants) return constants.error();
  Reflector reflector(module, Stage::vertex, {.as_written = true}, std::move(*constants));
  std::vector<Resource> resources;
  for (const Variable& variable : variables) {
    auto resource = reflector.read_slot({&variable, 1});
    if (!resource) return resource.error();
    resources.push_back(std::move(*resource));
  }
  return resources;
}

}  // namespace ferry::spirv
