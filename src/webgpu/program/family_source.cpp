#include "webgpu/program/family_source.hpp"

#include <ferry/layout/packing.hpp>
#include <ferry/layout/packing_rules.hpp>

#include <algorithm>
#include <map>
#include <numeric>

#include "align.hpp"
#include "message.hpp"
#include "plan/program_layout.hpp"
#include "wgsl/names.hpp"

namespace ferry::webgpu {
namespace {

Result<ResourceKind> resource_kind(const WGPUBindGroupLayoutEntry& layout) {
  if (layout.buffer.type == WGPUBufferBindingType_Storage ||
      layout.buffer.type == WGPUBufferBindingType_ReadOnlyStorage)
    return ResourceKind::storage_block;
  if (layout.sampler.type != WGPUSamplerBindingType{}) return ResourceKind::sampler;
  if (layout.texture.sampleType != WGPUTextureSampleType{}) return ResourceKind::sampled_image;
  if (layout.storageTexture.access != WGPUStorageTextureAccess{})
    return ResourceKind::storage_image;
  return fail(ErrorCode::invalid_argument, "it is no texture, sampler or storage buffer");
}

/// A storage block that is one runtime array of uniform blocks of `type`.
Result<ShaderType> array_of_blocks(const HostType& type) {
  if (ends_in_sequence(type))
    return fail(ErrorCode::unsupported, "a row can't have a runtime array");
  auto row = block_of(type, Packing::wgsl_uniform);
  if (!row) return row;
  ShaderType array{.kind = ShaderType::Kind::array, .stride = align_up(row->size(), 16)};
  array.members.push_back({{}, 0, *std::move(row)});
  ShaderType block{.kind = ShaderType::Kind::structure};
  block.members.push_back({{"value"}, 0, std::move(array)});
  return block;
}

/// The storage block of one of the host's arrays.
Result<ShaderType> array_block(const HostType& element, Form form) {
  if (form == Form::block_rows) return array_of_blocks(element);
  auto block = block_of({.kind = HostType::Kind::sequence, .element = &element},
                        wgsl::storage_array_packing(element));
  if (!block || form != Form::counted) return block;
  block->members.back().offset = std::max(footprint(element, Packing::wgsl_storage).alignment, 4U);
  block->members.insert(block->members.begin(), {{"count"}, 0, {.scalar = Scalar::u32}});
  return block;
}

Result<Resource> describe(const Declared& declared) {
  Resource resource{.names = {declared.name}};
  if (declared.resource) {
    const auto kind = resource_kind(declared.resource->layout);
    if (!kind) return kind.error();
    resource.kind = *kind;
    if (declared.type == nullptr) return resource;
  } else if (declared.type == nullptr) {
    return fail(ErrorCode::invalid_argument,
                "it has no type, and WGSL has no members to take; declare it with a C++ type or a "
                "ferry::Type");
  } else if (ends_in_sequence(*declared.type)) {
    resource.kind = ResourceKind::storage_block;
  }
  const bool uniform = resource.kind == ResourceKind::uniform_block;
  auto block = declared.resource
                   ? array_block(*declared.type, declared.resource->form)
                   : block_of(*declared.type,
                              uniform ? Packing::wgsl_uniform : Packing::wgsl_storage_vectors);
  if (!block) return block.error();
  resource.block = *std::move(block);
  return resource;
}

Result<std::vector<std::uint32_t>> free_groups(const Device& device, const FamilyOptions& options) {
  std::vector<std::uint32_t> groups(std::min(device.limits.max_sets, max_groups));
  std::iota(groups.begin(), groups.end(), 0);
  for (const auto& [group, layout] : options.host_groups) {
    if (layout == nullptr || std::erase(groups, group) == 0) {
      return fail(ErrorCode::invalid_argument, "the host's group ", group,
                  " has no layout, is named twice, or is past the device's ",
                  device.limits.max_sets, " groups");
    }
  }
  return groups;
}

/// `declared` is by rising frequency.
Result<Interface> assign_slots(std::span<const Declared> declared,
                               std::span<const std::uint32_t> groups) {
  Interface all;
  Slot next;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const Declared& each = declared[i];
    if (auto named = wgsl::check_name(each.name); !named) return named.error();
    if (std::ranges::count(declared, each.name, &Declared::name) != 1)
      return fail(ErrorCode::invalid_argument, "'", each.name, "' is declared twice");
    if (i == 0 && groups.empty())
      return fail(ErrorCode::limit_exceeded, "the host's groups leave none for '", each.name, "'");
    if (!groups.empty() && (i == 0 || each.frequency != declared[i - 1].frequency)) {
      next = {groups.front(), 0};
      groups = groups.subspan(1);
    }
    auto resource = describe(each);
    if (!resource) return within(resource.error(), "'", each.name, "'");
    resource->slot = next;
    ++next.binding;
    all.resources.push_back(*std::move(resource));
  }
  return all;
}

Result<void> choose_entry_points(const ProgramCode& code, ProgramSource& program) {
  const auto& found = program.wgsl.entry_points();
  if (code.entry_points.empty()) program.entry_points = found;
  for (const std::string& name : code.entry_points) {
    const auto entry = std::ranges::find(found, name, &wgsl::Source::EntryPoint::name);
    if (entry == found.end())
      return fail(ErrorCode::not_found, "the WGSL has no entry point '", name, "'");
    program.entry_points.push_back(*entry);
  }
  for (const auto& [stage, name] : program.entry_points) {
    if ((program.stages & mask_of(stage)) != 0) {
      return fail(ErrorCode::ambiguous, "'", name, "' is a second ", to_string(stage),
                  " entry point; name the pipeline's in ProgramCode");
    }
    program.stages |= mask_of(stage);
  }
  const StageMask leading = program.stages & ~mask_of(Stage::fragment);
  if (leading == mask_of(Stage::vertex) || program.stages == mask_of(Stage::compute)) return {};
  return fail(ErrorCode::invalid_argument,
              "a pipeline takes a vertex entry point, with or without a fragment one, or a compute "
              "one alone; name them in ProgramCode");
}

/// A declaration keeps its name from a member's accessor.
void add_accessors(FamilySource& family) {
  for (std::size_t i = 0; i < family.declared.size(); ++i) {
    Declared& block = family.declared[i];
    const bool is_own_array = !block.resource && block.frequency == Frequency::per_draw &&
                              block.type->kind == HostType::Kind::sequence;
    if (block.resource && block.resource->form == Form::block_rows && block.type)
      block.accessors = {{block.name + "_at", block.type.get()}};
    if (family.all.resources[i].kind != ResourceKind::uniform_block && !is_own_array) continue;
    block.accessors = wgsl::Accessor::all_of(block.name, *block.type);
    std::erase_if(block.accessors, [&](const wgsl::Accessor& accessor) {
      return accessor.name != block.name &&
             std::ranges::count(family.declared, accessor.name, &Declared::name) != 0;
    });
  }
}

Result<void> check_calls(const FamilySource& family, const ProgramSource& program) {
  std::map<std::string_view, std::string_view> owners;
  for (const Declared& block : family.declared) {
    for (const wgsl::Accessor& accessor : block.accessors) {
      if (!program.calls(accessor, program.reach)) continue;
      const auto [owner, is_first] = owners.emplace(accessor.name, block.name);
      if (is_first) continue;
      return fail(ErrorCode::ambiguous, accessor.name, "() could read a member of '", owner->second,
                  "' or of '", block.name, "'; rename one, or call that block's own accessor");
    }
  }
  return {};
}

void note_uses(const FamilySource& family, ProgramSource& program) {
  program.uses.resize(family.declared.size());
  for (const auto& [stage, name] : program.entry_points) {
    const wgsl::Mentions reach = program.wgsl.reachable_from(name);
    const auto is_called = [&](const wgsl::Accessor& accessor) {
      return program.calls(accessor, reach);
    };
    for (std::size_t i = 0; i < program.uses.size(); ++i) {
      const Declared& declared = family.declared[i];
      const bool is_variable = family.all.resources[i].kind != ResourceKind::uniform_block;
      if ((is_variable && reach.words.contains(declared.name)) ||
          std::ranges::any_of(declared.accessors, is_called))
        program.uses[i] |= mask_of(stage);
    }
    if (reach.calls.contains(wgsl::instance_function)) program.instance_readers |= mask_of(stage);
    program.reach.add(reach);
  }
}

}  // namespace

bool ends_in_sequence(const HostType& type) {
  if (type.kind == HostType::Kind::sequence) return true;
  return type.kind == HostType::Kind::structure && !type.fields.empty() &&
         type.fields.back().type->kind == HostType::Kind::sequence;
}

Result<ShaderType> block_of(const HostType& type, Packing packing) {
  auto laid = lay_out(type, packing);
  if (!laid || laid->kind == ShaderType::Kind::structure) return laid;
  ShaderType block{.kind = ShaderType::Kind::structure};
  block.members.push_back({{"value"}, 0, *std::move(laid)});
  return block;
}

Result<FamilySource> FamilySource::read(const Device& device,
                                        std::span<const BlockDeclaration> blocks,
                                        std::span<const ResourceDeclaration> resources,
                                        const FamilyOptions& options) {
  FamilySource source;
  const auto declare = [&](Declared added, const Type& type) -> Result<void> {
    const auto description = type.description();
    if (!description && !type.empty()) return within(description.error(), "'", added.name, "'");
    if (description) added.type = own(**description);
    source.declared.push_back(std::move(added));
    return {};
  };
  for (const BlockDeclaration& block : blocks) {
    if (block.slot) {
      return fail(ErrorCode::invalid_argument,
                  "a block is declared by its slot, but on WebGPU it needs a name, and ferry "
                  "chooses the slot");
    }
    if (auto added = declare({block.name, block.frequency}, block.built_type); !added)
      return added.error();
  }
  for (const ResourceDeclaration& resource : resources) {
    if (auto added =
            declare({resource.name, resource.frequency, nullptr, resource}, resource.element);
        !added)
      return added.error();
  }

  std::ranges::stable_sort(source.declared, {}, &Declared::frequency);

  const auto groups = free_groups(device, options);
  if (!groups) return groups.error();
  auto all = assign_slots(source.declared, *groups);
  if (!all) return all.error();
  source.all = *std::move(all);
  add_accessors(source);

  return source;
}

Result<ProgramSource> FamilySource::read(const ProgramCode& code) const {
  ProgramSource program{code.drawn_by, wgsl::Source(code.wgsl), code.entry_points};
  if (auto chosen = choose_entry_points(code, program); !chosen) return chosen.error();
  note_uses(*this, program);
  if (auto clear = check_calls(*this, program); !clear) return clear.error();
  return program;
}

ProgramSource FamilySource::reader_of_all(const Device& device) const {
  ProgramSource program{DrawnBy::ferry, wgsl::Source("")};
  for (const Stage stage : {Stage::vertex, Stage::fragment, Stage::compute}) {
    program.entry_points.push_back({stage, ""});
    program.stages |= mask_of(stage);
  }
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const auto& resource = declared[i].resource;
    const ResourceKind kind = all.resources[i].kind;
    const bool is_hidden =
        kind == ResourceKind::storage_image ||
        (kind == ResourceKind::storage_block &&
         (device.vertex.buffers == 0 ||
          (resource && resource->layout.buffer.type == WGPUBufferBindingType_Storage)));
    program.uses.push_back(program.stages & ~(is_hidden ? mask_of(Stage::vertex) : 0));
  }
  return program;
}

void FamilySource::add_uses(const ProgramSource& program) {
  all.stages |= program.stages;
  for (std::size_t i = 0; i < declared.size(); ++i)
    all.resources[i].declared_in = all.resources[i].used_in |= program.uses[i];
}

}  // namespace ferry::webgpu
