#include "shader/commands.hpp"

#include <algorithm>
#include <ostream>

#include <ferry/plan/planner.hpp>
#include <ferry/shader/rewrite.hpp>

#include "host/inputs.hpp"
#include "shader/generator/files.hpp"
#include "shader/generator/header.hpp"
#include "shader/generator/text.hpp"
#include "shader/glsl.hpp"
#include "shader/load.hpp"
#include "shader/reports.hpp"

namespace ferry::tool::shader {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t assumed_push_bytes = 256;

std::vector<Module> load_all(std::span<const fs::path> files, const GlslOptions& options,
                             Language language) {
  std::vector<Module> modules;
  for (const fs::path& file : files) modules.push_back(load(file, options, language));
  return modules;
}

std::vector<fs::path> inputs_of(std::span<const Module> modules) {
  std::vector<fs::path> inputs;
  for (const Module& module : modules) {
    inputs.push_back(module.file);
    inputs.insert(inputs.end(), module.included.begin(), module.included.end());
  }
  return inputs;
}

/// The stages of one pipeline, and the file that each goes to.
struct Pipeline {
  std::vector<Shader> stages;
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
    outputs.push_back({output, {}});
  }
};

Pipeline pipeline_of(std::span<const Module> modules, const RewriteOptions& options) {
  Pipeline pipeline;
  for (const Module& module : modules) {
    pipeline.files += text(pipeline.files.empty() ? "" : ", ", module.file.string());
    // A block moves whole, whatever its matrices mean.
    std::vector<Shader> shaders = module.shaders(Matrices::ignored);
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
  const std::string where = slot == push_slot
                                ? "in push constants"
                                : text("at set ", slot.set, ", binding ", slot.binding);
  refuse(pipeline.files, text("there is no block ", where, blocks));
}

}  // namespace

void run(const ReflectOptions& options, std::ostream& out) {
  const Module module = load(options.shader, options.glsl, options.language);
  if (options.json) {
    out << json_report(module.contents());
    return;
  }
  std::string_view separator;
  for (const Shader& shader : module.shaders()) {
    out << std::exchange(separator, "\n") << map_report(shader);
  }
}

void run(const HeaderOptions& options) {
  if (!is_namespace(options.space)) {
    throw UsageError(printable(text("--namespace: C++ can't have ", options.space)));
  }
  const std::vector<Module> modules = load_all(options.shaders, options.glsl, options.language);
  require_no_input(options.output, inputs_of(modules));
  const Output header{options.output, cpp_header(modules, options.space)};
  write_files({&header, 1});
}

void run(const RewriteOptions& options, std::ostream& out) {
  const std::vector<Module> modules = load_all(options.shaders, options.glsl, options.language);
  Pipeline pipeline = pipeline_of(modules, options);
  const Resource& block = block_of(pipeline, options.block);
  const auto decline = [&](std::string_view reason) {
    throw Unavailable(printable(text(pipeline.files, ": ", reason)));
  };

  Rewrite moves{.varying_locations = Limits().varying_locations};
  std::string outcome = " is now the push constant block";
  if (options.route == Route::push) {
    moves.push = block.slot;
  } else {
    const RecordLayout& record =
        moves.record.emplace(lay_out_record(pipeline.resources, {&block.slot, 1}));
    outcome = text(" is now a record of ", record.stride, " bytes in the storage buffer at set ",
                   record.slot.set, ", binding ", record.slot.binding);
  }
  const auto rewritten = rewrite(pipeline.stages, moves);
  if (!rewritten) {
    if (rewritten.error().code == ErrorCode::route_unavailable) decline(rewritten.error().message);
    refuse(pipeline.files, rewritten.error().message);
  }
  if (moves.push && block.block->size() > assumed_push_bytes) {
    decline(text(to_string(block), " can't take the push route: it has ", block.block->size(),
                 " bytes, and the limit is ", assumed_push_bytes));
  }

  for (std::size_t i = 0; i < rewritten->size(); ++i) {
    const std::span<const std::uint32_t> words = (*rewritten)[i];
    pipeline.outputs[i].bytes.assign(reinterpret_cast<const char*>(words.data()),
                                     words.size_bytes());
  }
  std::error_code error;
  fs::create_directories(options.folder, error);
  if (error) refuse(options.folder, "the folder can't be made: " + error.message());
  write_files(pipeline.outputs);
  out << printable(to_string(block)) << outcome << "\n";
  for (const Output& output : pipeline.outputs)
    out << "wrote " << printable(output.file.string()) << "\n";
}

}  // namespace ferry::tool::shader
