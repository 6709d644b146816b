#include "shader/generator/header.hpp"

#include <algorithm>
#include <stdexcept>

#include "shader/generator/files.hpp"
#include "shader/generator/names.hpp"
#include "shader/generator/prelude.hpp"
#include "shader/generator/structs.hpp"
#include "shader/generator/text.hpp"

namespace ferry::tool::shader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_macro_fields = 256;  // of FERRY_FIELDS

struct Source {
  fs::path file;
  Interface resources;
};

/// Such as "mesh.vert" for "shaders/mesh.vert.spv".
std::string label_of(const fs::path& file) {
  return (file.extension() == ".spv" ? file.stem() : file.filename()).string();
}

/// `described_as` is for the comment on each struct.
void add_blocks(Structs& structs, const Source& source, std::string_view described_as) {
  for (const Resource& resource : source.resources.resources) {
    if (!resource.block) continue;
    try {
      std::vector<std::string>& uses =
          structs.add_block(resource, identifier(label_of(source.file), "shader")).uses;
      std::string use = text("The ", to_string(resource.kind));
      if (!resource.names.empty()) use += " " + literal(resource.names.front());
      if (resource.slot != push_slot) {
        use += text(" at set ", resource.slot.set, ", binding ", resource.slot.binding);
      }
      use += text(" of ", described_as,
                  resource.assumed_constants.empty() ? "." : ", with its constants' defaults.");
      if (std::ranges::find(uses, use) == uses.end()) uses.push_back(use);
    } catch (const std::runtime_error& error) {
      refuse(source.file, text(to_string(resource), ": ", error.what()));
    }
  }
}

/// One struct must fill a block in all of a pipeline's stages, though each may declare a part.
/// Returns the blocks that no stage has whole; none if `stages` are not one pipeline's.
std::optional<Interface> split_blocks(std::span<const Source* const> stages) {
  Interface all;
  for (const Source* stage : stages) {
    if ((all.stages & stage->resources.stages) != 0) return std::nullopt;
    auto merged = merge(all, stage->resources);
    if (!merged) return std::nullopt;
    all = *std::move(merged);
  }
  std::erase_if(all.resources, [&](const Resource& joined) {
    return !joined.block || std::ranges::any_of(stages, [&](const Source* stage) {
      const Resource* own = stage->resources.find(joined.slot);
      return own != nullptr && own->block && same_layout(*own->block, *joined.block);
    });
  });
  return all;
}

/// A pipeline is all the sources, or else those whose files are named alike up to the first dot.
void add_split_blocks(Structs& structs, std::span<const Source> sources) {
  std::vector<const Source*> everything;
  std::map<fs::path, std::vector<const Source*>> pipelines;
  for (const Source& source : sources) {
    const std::string label = label_of(source.file);
    everything.push_back(&source);
    pipelines[source.file.parent_path() / label.substr(0, label.find('.'))].push_back(&source);
  }
  if (pipelines.size() > 1 && split_blocks(everything)) pipelines = {{"all", everything}};
  for (const auto& [name, stages] : pipelines) {
    if (const auto blocks = split_blocks(stages)) {
      add_blocks(structs, {name, *blocks}, literal(name.filename().string()) + " stages together");
    }
  }
}

std::string declaration_of(const Struct& made) {
  std::set<std::string> taken{made.name};
  for (const Field& field : made.fields) taken.insert({field.name, field.struct_name});
  const auto unused = [&](std::string name) {
    while (!taken.insert(name).second) name = with_suffix(name, "v");
    return name;
  };

  std::string body;
  std::string checks;
  std::uint64_t end = 0;
  const auto pad_to = [&](std::uint64_t offset) {
    if (offset == end) return;
    body += text("  std::byte ", unused(text("padding", end)), "[", offset - end, "]{};\n");
  };
  for (const Field& field : made.fields) {
    pad_to(field.offset);
    end = field.offset + field.size;
    if (field.runtime_stride != 0) {
      body += text("  /// In the buffer, the elements themselves start at this offset.\n",
                   "  static constexpr std::size_t ", unused(with_suffix(field.name, "offset")),
                   " = ", field.offset, ";\n");
      checks +=
          text("static_assert(sizeof(", field.element_type, ") == ", field.runtime_stride, ");\n");
    } else {
      checks += text("static_assert(offsetof(", made.name, ", ", field.name, ") == ", field.offset,
                     " && sizeof(", made.name, "::", field.name, ") == ", field.size, ");\n");
    }
    const std::string aligned = field.alignment_lost == 0 || made.packed()
                                    ? ""
                                    : text("alignas(", field.alignment_lost, ") ");
    body += text("  ", aligned, field.type, " ", field.name, "{};\n");
  }
  pad_to(made.size);

  const bool is_fixed = !made.fields.empty() && made.fields.back().runtime_stride == 0;
  if (is_fixed) checks += text("static_assert(sizeof(", made.name, ") == ", made.size, ");\n");
  std::string code;
  for (const std::string& use : made.uses) code += text("/// ", use, "\n");
  code += text("struct ", made.name, " {\n", body, "};\n");
  if (is_fixed && made.packed())
    code = text("#pragma pack(push, 1)\n", code, "#pragma pack(pop)\n");
  return code + checks;
}

std::string description_of(const Struct& made) {
  // As the shader declares them, which is how a stripped one is matched.
  std::vector<Field> fields(made.fields.size());
  for (const Field& field : made.fields) fields[field.place] = field;
  std::string list;
  if (!fields.empty() && fields.size() <= max_macro_fields) {
    for (const Field& field : fields) {
      const bool renamed = !field.shader_name.empty() && field.shader_name != field.name;
      list += renamed ? text(", (", field.name, ", ", literal(field.shader_name), ")")
                      : text(", ", field.name);
    }
    return text("FERRY_FIELDS(", made.name, list, ");\n");
  }
  for (const Field& field : fields) {
    list += text("      {\"", field.name, "\", ", literal(field.shader_name), ", offsetof(",
                 made.name, ", ", field.name, "), &ferry::host_type<", field.type, ">},\n");
  }
  return text("constexpr auto ferry_fields(ferry::Tag<", made.name, ">) {\n",
              "  return ferry::detail::Structure<", made.fields.size(), ">{\"", made.name,
              made.fields.empty() ? "\", {}};\n}\n" : text("\", {{\n", list, "  }}};\n}\n"));
}

}  // namespace

bool is_namespace(std::string_view name) {
  const std::size_t colons = name.find("::");
  const std::string_view first = name.substr(0, colons);
  return identifier(first, "m") == first &&
         (colons == std::string_view::npos || is_namespace(name.substr(colons + 2)));
}

std::string cpp_header(std::span<const Module> modules, std::string_view space) {
  std::vector<Source> sources;
  for (const Module& module : modules) {
    for (const Shader& shader : module.shaders())
      sources.push_back({module.file, shader.resources()});
  }
  Structs structs;
  for (const Source& source : sources) add_blocks(structs, source, literal(label_of(source.file)));
  add_split_blocks(structs, sources);

  std::string declarations;
  std::string descriptions;
  for (const Struct& made : structs.all()) {
    declarations += declaration_of(made) + "\n";
    descriptions += description_of(made);
  }
  return text("// Generated by ferry from the shaders. Edit those, and not this file.\n",
              "#pragma once\n\n", prelude, "\nnamespace ", space, " {\n\n", declarations,
              "#ifdef FERRY_FIELDS\n", descriptions, "#endif\n\n}  // namespace ", space, "\n");
}

}  // namespace ferry::tool::shader
