#include "webgpu/program/webgpu_layout.hpp"

#include "message.hpp"
#include "webgpu/program/texture_types.hpp"

namespace ferry::webgpu {
namespace {

class Writer {
 public:
  Writer(const WebGpuLayout& family, const ProgramSource& program, const ProgramPlan& plan)
      : family_(family), program_(program), plan_(plan), types_(names_of(family)) {}

  Result<std::string> write() {
    std::string code;
    if (plan_.record.binding == RecordFormat::Binding::instance_index)
      code += array_of(family_.record_for(plan_.use), "ferry_Record", "ferry_records");
    if (const auto& table = family_.material_layout; plan_.is_linked) {
      code += variable(table->links, "<storage, read>", "ferry_links", "array<vec2<u32>>");
      if (!plan_.row_parts.empty()) code += array_of(table->rows, "ferry_Row", "ferry_rows");
    }
    if (program_.reads_instances()) code += instance_function();
    for (std::uint32_t index = 0; index < family_.source.declared.size(); ++index) {
      // The host's functions may name a struct without reading its block.
      declare_structs(family_.source.declared[index].type.get());
      if (program_.uses[index] == 0) continue;
      const auto part = family_.source.declared[index].resource ? resource(index) : block(index);
      if (!part) return within(part.error(), "'", family_.source.declared[index].name, "'");
      code += *part;
    }
    if (types_.needs_f16() &&
        !wgpuDeviceHasFeature(family_.device().handle.get(), WGPUFeatureName_ShaderF16)) {
      return fail(ErrorCode::unsupported, "a block has an f16, and the device lacks shader-f16");
    }
    // A record is the same for all of a primitive, so a derivative under a branch on it is sound.
    // The analysis can't know that, as the index arrives in a varying.
    const bool waives = plan_.is_instanced && !program_.wgsl.sets_uniformity_rule();
    // Directives come first, and share the host's first line so that its numbers stay true.
    return text(types_.needs_f16() ? "enable f16; " : "",
                has_immediates_ ? "requires immediate_address_space; " : "",
                waives ? "diagnostic(off, derivative_uniformity); " : "",
                program_.wgsl.text_with_only(program_.reach.calls),
                "\n\n// Written by ferry, from the C++ declarations.\n", types_.declarations(),
                code);
  }

 private:
  static std::set<std::string> names_of(const WebGpuLayout& family) {
    std::set<std::string> names;
    for (const Declared& declared : family.source.declared) names.insert(declared.name);
    return names;
  }

  /// One that ends in a runtime array has only its stored form.
  void declare_structs(const HostType* type) {
    if (type == nullptr) return;
    if (type->kind != HostType::Kind::structure || !ends_in_sequence(*type)) types_.plain(*type);
    for (const HostField& field : type->fields) types_.plain(*field.type);
  }

  std::string array_of(const RecordLayout& record, std::string_view type, std::string_view name) {
    std::string fields;
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      const Declared& declared =
          family_.source.declared[*family_.schema.find_resource(record.fields[i].block)];
      const std::uint32_t end = i + 1 < record.fields.size()
                                    ? record.fields[i + 1].offset
                                    : record.instances.value_or(record.stride);
      fields += text("  @size(", end - record.fields[i].offset, ") ", declared.name, ": ",
                     record.fields[i].span ? "vec3<u32>"
                                           : types_.stored(*declared.type, Packing::wgsl_uniform),
                     ",\n");
    }
    if (record.instances)
      fields += text("  @size(", record.stride - *record.instances, ") ferry_first: u32,\n");
    const std::uint32_t chunk = family_.window_records;
    return text("struct ", type, " {\n", fields, "}\n",
                variable(record.slot, chunk != 0 ? "<uniform>" : "<storage, read>", name,
                         text("array<", type, chunk != 0 ? text(", ", chunk) : "", ">")));
  }

  /// These three are expressions for what the instance index `ferry_draw` selects.
  [[nodiscard]] std::string selected(std::string_view half_of_link) const {
    const std::string index = plan_.record.instances ? "ferry_selected(ferry_draw)" : "ferry_draw";
    return plan_.is_linked ? text("ferry_links[", index, "].", half_of_link) : index;
  }
  [[nodiscard]] std::string own_record() const {
    return text("ferry_records[", selected("x"), "]");
  }
  [[nodiscard]] std::string own_row() const { return text("ferry_rows[", selected("y"), "]"); }

  [[nodiscard]] std::string instance_function() const {
    const std::string head = text("fn ", wgsl::instance_function, "(ferry_draw: u32) -> u32 { ");
    if (!plan_.record.instances) return head + "return ferry_draw; }\n";
    const std::string if_plain = text("if (ferry_draw < ", InstanceStart::flag, "u) { return ");
    return text("fn ferry_selected(ferry_draw: u32) -> u32 { ", if_plain,
                "ferry_draw; } return (ferry_draw - ", InstanceStart::flag, "u) / ",
                InstanceStart::chunk, "u; }\n", head, if_plain, "0u; } return ", own_record(),
                ".ferry_first + ferry_draw % ", InstanceStart::chunk, "u; }\n");
  }

  Result<std::string> block(std::uint32_t index) {
    const auto& [name, frequency, type, unused, accessors] = family_.source.declared[index];
    const Resource& resource = family_.schema.resources()[index];
    const bool is_array = resource.kind == ResourceKind::storage_block;
    const BlockLayout::Home home = plan_.blocks[*family_.schema.block_of(index)].home;
    const bool is_in_row = home == BlockLayout::Home::material_row;
    const bool batched = is_in_row || home == BlockLayout::Home::record;
    const std::string stored =
        (batched ? (is_in_row ? own_row() : own_record()) + "." : "ferry_block_") + name;
    std::string code;
    if (is_array) {
      code = variable(resource.slot, "<storage, read>", name,
                      types_.stored(*type, Packing::wgsl_storage_vectors));
    } else if (home == BlockLayout::Home::push_constants) {
      has_immediates_ = true;
      code =
          text("var<immediate> ", stored, ": ", types_.stored(*type, Packing::wgsl_uniform), ";\n");
    } else if (!batched) {
      code =
          variable(resource.slot, "<uniform>", stored, types_.stored(*type, Packing::wgsl_uniform));
    }
    for (const wgsl::Accessor& accessor : accessors) {
      if (!program_.calls(accessor, program_.reach)) continue;
      code += is_array ? accessor.sequence_wgsl(types_, name,
                                                batched ? std::optional(stored) : std::nullopt)
                       : accessor.wgsl(types_, frequency != Frequency::per_frame, stored);
    }
    return code;
  }

  std::string block_rows(std::uint32_t index, std::string_view space) {
    const auto& [name, frequency, type, unused, accessors] = family_.source.declared[index];
    const Resource& resource = family_.schema.resources()[index];
    const std::string row = "ferry_row_of_" + name;
    std::string code = text("struct ", row, " { @size(", resource.block->members[0].type.stride,
                            ") value: ", types_.stored(*type, Packing::wgsl_uniform), " }\n",
                            variable(resource.slot, space, name, text("array<", row, ">")));
    // The row's index takes the place of a draw's.
    if (program_.calls(accessors.front(), program_.reach))
      code += accessors.front().wgsl(types_, true, name + "[ferry_draw].value");
    return code;
  }

  Result<std::string> resource(std::uint32_t index) {
    const ResourceDeclaration& declared = *family_.source.declared[index].resource;
    const Resource& resource = family_.schema.resources()[index];
    const auto of_type = [&](const std::string& type, std::string_view space = "") {
      return variable(resource.slot, space, declared.name, type);
    };
    if (resource.kind == ResourceKind::storage_block) {
      const OwnedType& element = family_.source.declared[index].type;
      const char* const space =
          family_.binds_writable(program_, index) ? "<storage, read_write>" : "<storage, read>";
      if (!element) return of_type(declared.wgsl_type, space);
      if (declared.form == Form::block_rows) return block_rows(index, space);
      const std::string array =
          text("array<", types_.stored(*element, wgsl::storage_array_packing(*element)), ">");
      if (declared.form != Form::counted) return of_type(array, space);
      const std::string counted = "ferry_counted_" + declared.name;
      return text("struct ", counted, " { count: atomic<u32>, draws: ", array, " }\n",
                  of_type(counted, space));
    }
    if (resource.kind == ResourceKind::sampler) {
      const bool compares = declared.layout.sampler.type == WGPUSamplerBindingType_Comparison;
      return of_type(compares ? "sampler_comparison" : "sampler");
    }
    if (resource.kind == ResourceKind::sampled_image)
      return of_type(type_of(declared.layout.texture));
    auto type = type_of(declared.layout.storageTexture);
    return type ? of_type(*type) : type;
  }

  const WebGpuLayout& family_;
  const ProgramSource& program_;
  const ProgramPlan& plan_;
  wgsl::Types types_;
  bool has_immediates_ = false;
};

}  // namespace

std::string variable(Slot slot, std::string_view space, std::string_view name,
                     std::string_view type) {
  return text("@group(", slot.set, ") @binding(", slot.binding, ") var", space, " ", name, ": ",
              type, ";\n");
}

Result<std::string> write_wgsl(const WebGpuLayout& family, const ProgramSource& program,
                               const ProgramPlan& plan) {
  return Writer(family, program, plan).write();
}

}  // namespace ferry::webgpu
