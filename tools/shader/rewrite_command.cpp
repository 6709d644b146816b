#include <algorithm>
#include <ostream>

#include <ferry/plan/preview.hpp>
#include <ferry/shader/rewrite.hpp>

#include "host/inputs.hpp"
#include "shader/commands.hpp"
#include "shader/generator/files.hpp"
#include "shader/generator/text.hpp"
#include "shader/glsl.hpp"
#include "shader/load.hpp"

namespace ferry::tool::shader {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t assumed_push_bytes = 256;

std::string place_of(Slot slot) {
  return slot == push_slot ? "in push constants"
                           : text("at set ", slot.set, ", binding ", slot.binding);
}

ShaderCode code_of(const Module& module, const Shader& shader) {
  return ShaderCode(module.words, shader.entry_point(), module.language).for_stage(shader.stage());
}

/// The stages of one pipeline, and the file that each goes to.
struct Pipeline {
  std::vector<Shader> stages;
  std::vector<ShaderCode> code;
  std::vector<Output> outputs;
  Interface resources;
  /// The inputs, for messages.
  std::string files;

  void add(const Module& module, const Shader& shader, const fs::path& output) {
    if ((resources.stages & mask_of(shader.stage())) != 0) {
      refuse(module.file, text("its entry point '", shader.entry_point(), "' is a second ",
                               to_string(shader.stage()), " stage; give one pipeline's stages"));
    }
    if (std::ranges::find(outputs, output, &Output::file) != outputs.end()) {
      refuse(module.file, text("another stage would be written to ", output.string(), " too"));
    }
    auto merged = merge_views(resources, shader.resources());
    if (!merged) refuse(module.file, merged.error().message);
    resources = *std::move(merged);
    stages.push_back(shader);
    code.push_back(code_of(module, shader));
    outputs.push_back({output, {}});
  }
};

Pipeline pipeline_of(std::span<const Module> modules, const RewriteOptions& options,
                     Matrices matrices) {
  Pipeline pipeline;
  for (const Module& module : modules) {
    pipeline.files += text(pipeline.files.empty() ? "" : ", ", module.file.string());
    std::vector<Shader> shaders = module.shaders(matrices);
    if (shaders.size() > 1 && !options.entry_points.empty()) {
      std::erase_if(shaders, [&](const Shader& shader) {
        return std::ranges::count(options.entry_points, shader.entry_point()) == 0;
      });
      if (shaders.empty()) refuse(module.file, "it has no entry point that --entry names");
    }
    for (const Shader& shader : shaders) {
      fs::path name = module.file.filename();
      if (module.compiled) name += ".spv";
      // A rewritten module holds one stage.
      if (shaders.size() > 1) name.replace_extension(text(extension_of(shader.stage()), ".spv"));
      require_no_input(options.folder / name, inputs_of(modules));
      pipeline.add(module, shader, options.folder / name);
    }
  }
  for (const std::string& name : options.entry_points) {
    if (std::ranges::count(pipeline.stages, name, &Shader::entry_point) == 0) {
      refuse(pipeline.files, text("no entry point is named '", name, "'"));
    }
  }
  return pipeline;
}

const Resource& block_of(const Pipeline& pipeline, Slot slot) {
  const Resource* block = pipeline.resources.find(slot);
  if (block != nullptr && block->conflict) refuse(pipeline.files, block->conflict->message);
  if (block != nullptr && block->block) return *block;
  std::string blocks;
  for (const Resource& other : pipeline.resources.resources) {
    if (other.block) blocks += text(blocks.empty() ? ", only " : ", ", to_string(other));
  }
  refuse(pipeline.files, text("there is no block ", place_of(slot), blocks));
}

[[noreturn]] void decline(const Pipeline& pipeline, std::string_view reason) {
  throw Unavailable(printable(text(pipeline.files, ": ", reason)));
}

/// The words of each stage, and the lines that say what became of the blocks.
struct Rewritten {
  std::vector<std::vector<std::uint32_t>> stages;
  std::vector<std::string> report;
};

/// This plans nothing, so it also takes stages that are not a whole program.
Rewritten move_block(const Pipeline& pipeline, Slot slot, const RewriteOptions& options) {
  const Resource& block = block_of(pipeline, slot);
  Rewrite moves{.varying_locations = Limits().varying_locations,
                .marks_nonuniform = !options.no_bindless,
                .loads_vectors = !options.no_bindless};
  std::string outcome = " is now the push constant block";
  if (options.route == Route::push) {
    moves.push = block.slot;
  } else {
    RecordLayout& record =
        moves.record.emplace(lay_out_record(pipeline.resources, {&block.slot, 1}));
    if (reads_instances(pipeline.stages)) add_instance_start(pipeline.resources, record);
    outcome = text(" is now a record of ", record.stride, " bytes in the storage buffer ",
                   place_of(record.slot));
  }
  auto rewritten = rewrite(pipeline.stages, moves);
  if (!rewritten) {
    const Error& error = rewritten.error();
    if (error.code == ErrorCode::route_unavailable) decline(pipeline, error.message);
    refuse(pipeline.files, error.message);
  }
  if (moves.push && block.block->size() > assumed_push_bytes) {
    decline(pipeline, text(to_string(block), " can't take the push route: it has ",
                           block.block->size(), " bytes, and the limit is ", assumed_push_bytes));
  }
  return {*std::move(rewritten), {to_string(block) + outcome}};
}

/// The buffers and the texture array are the layout's, and a program may have no use for them.
std::vector<std::string> report_of(const Preview& shown) {
  std::vector<std::string> lines;
  lines.reserve(shown.routes.size());
  for (const BlockRoute& block : shown.routes) {
    lines.push_back(text("block '", block.name, "' ", place_of(block.slot), " takes the ",
                         to_string(block.route), " route: ", block.reason));
  }
  const auto add_array = [&](std::string_view name, const RecordLayout& array) {
    std::string line = text(name, ": a storage buffer ", place_of(array.slot), "; each has ",
                            array.stride, " bytes");
    for (const RecordLayout::Field& field : array.fields) {
      const BlockRoute& block = *std::ranges::find(shown.routes, field.block, &BlockRoute::slot);
      line += text(", with '", block.name, "' at offset ", field.offset,
                   block.route == Route::batch ? "" : " (for other programs)");
    }
    if (array.instances) line += text(", with its first instance at offset ", *array.instances);
    lines.push_back(std::move(line));
  };
  if (shown.record) add_array("records", *shown.record);
  if (!shown.materials) return lines;
  add_array("links", {shown.materials->links, sizeof(DrawLink), {}});
  add_array("material rows", shown.materials->rows);
  if (const std::optional<TextureArray>& array = shown.materials->array) {
    lines.push_back(text("texture array: ", place_of(array->slot), "; from offset ",
                         array->elements_offset, ", a row has the element of"));
    std::string_view separator = " ";
    for (const Slot texture : array->textures)
      lines.back() += text(std::exchange(separator, ", "), texture.set, ".", texture.binding);
  }
  return lines;
}

Rewritten plan_program(const Pipeline& pipeline, std::span<const Module> layout,
                       const RewriteOptions& options) {
  PreviewOptions target{.limits = {.max_push_bytes = assumed_push_bytes},
                        .descriptor_indexing = !options.no_bindless};
  if (!layout.empty()) target.layout_shaders.emplace();
  for (const Module& module : layout) {
    for (const Shader& shader : module.shaders())
      target.layout_shaders->push_back(code_of(module, shader));
  }
  std::vector<BlockDeclaration> blocks = options.declared;
  if (options.block) blocks.push_back(per_draw(*options.block, options.route));
  auto shown = preview(options.drawn_by, pipeline.code, blocks, target);
  if (!shown) {
    const Error& error = shown.error();
    if (error.code == ErrorCode::route_unavailable || error.code == ErrorCode::limit_exceeded)
      decline(pipeline, error.message);
    refuse(pipeline.files, error.message);
  }
  std::vector<std::string> report = report_of(*shown);
  return {std::move(shown->stages), std::move(report)};
}

}  // namespace

void run(const RewriteOptions& options, std::ostream& out) {
  if (!options.block && options.declared.empty())
    throw UsageError("--block, --per-frame, --per-material or --per-draw is required");
  const bool is_planned =
      !options.declared.empty() || !options.layout.empty() || options.drawn_by == DrawnBy::host;
  const std::vector<Module> modules = load_all(options.shaders, options.glsl, options.language);
  GlslOptions layout_glsl = options.glsl;
  if (!options.layout_defines.empty()) layout_glsl.defines = options.layout_defines;
  const std::vector<Module> layout = load_all(options.layout, layout_glsl, options.language);

  // A block that is only moved moves whole, whatever its matrices mean.
  Pipeline pipeline =
      pipeline_of(modules, options, is_planned ? Matrices::oriented : Matrices::ignored);
  for (const Module& module : layout)
    pipeline.files +=
        text(&module == layout.data() ? " in the layout of " : ", ", module.file.string());
  for (const Output& output : pipeline.outputs) require_no_input(output.file, inputs_of(layout));
  const Rewritten rewritten = is_planned ? plan_program(pipeline, layout, options)
                                         : move_block(pipeline, *options.block, options);

  for (std::size_t i = 0; i < rewritten.stages.size(); ++i) {
    const std::span<const std::uint32_t> words = rewritten.stages[i];
    pipeline.outputs[i].bytes.assign(reinterpret_cast<const char*>(words.data()),
                                     words.size_bytes());
  }
  std::error_code error;
  fs::create_directories(options.folder, error);
  if (error) refuse(options.folder, "the folder can't be made: " + error.message());
  write_files(pipeline.outputs);
  for (const std::string& line : rewritten.report) out << printable(line) << "\n";
  for (const Output& output : pipeline.outputs)
    out << "wrote " << printable(output.file.string()) << "\n";
}

}  // namespace ferry::tool::shader
