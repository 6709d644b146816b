#include "cli/arguments.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "bench/catalog.hpp"
#include "host/exits.hpp"
#include "host/routes.hpp"
#include "shader/glsl.hpp"

namespace ferry::tool::cli {
namespace {

constexpr std::uint32_t longest_side = 8192;

/// Zero for anything but a number of pixels.
std::uint32_t parse_side(std::string_view text) {
  std::uint32_t side = 0;
  const char* stop = std::from_chars(text.data(), text.data() + text.size(), side).ptr;
  return stop == text.data() + text.size() && side <= longest_side ? side : 0;
}

template <class Options>
void parse_size(std::string_view text, Options& options) {
  const std::size_t cross = text.find_first_of("xX");
  options.width = parse_side(text.substr(0, cross));
  options.height = cross == std::string_view::npos ? 0 : parse_side(text.substr(cross + 1));
  if (options.width == 0 || options.height == 0) {
    throw UsageError(
        fmt::format("--size: {} is not WIDTHxHEIGHT, each from 1 to {}", text, longest_side));
  }
}

void add_route(CLI::App& command, const std::string& flag, Route& route, const std::string& help) {
  const auto assign = [&route](const std::string& name) { route = parse_route(name).value(); };
  std::vector<std::string> names;
  names.reserve(all_routes.size());
  for (const Route each : all_routes) names.emplace_back(to_string(each));
  command.add_option_function<std::string>(flag, assign, help)
      ->check(CLI::IsMember(names))
      ->default_str("auto");
}

void add_api(CLI::App& command, host::Api& api) {
  const auto assign = [&api](const std::string& name) {
    api = name == "webgpu" ? host::Api::webgpu : host::Api::vulkan;
  };
  command.add_option_function<std::string>("--api", assign, "The graphics API")
      ->check(CLI::IsMember({"vulkan", "webgpu"}))
      ->default_str("vulkan");
}

void add_report_flags(CLI::App& command, bool& validate, bool& json) {
  command.add_flag("--validate", validate,
                   "Fail on any message of Vulkan's validation layers (WebGPU always validates)");
  command.add_flag("--json", json, "Print the report as JSON");
}

/// An option that sets `target` only if it is given.
template <class Parsed, class Target>
CLI::Option* add_given(CLI::App& command, const std::string& name, Target& target,
                       const std::string& help) {
  return command.add_option_function<Parsed>(
      name, [&target](const Parsed& value) { target = value; }, help);
}

template <class Target>
void add_time(CLI::App& command, Target& time, const std::string& help) {
  const auto assign = [&time](double seconds) {
    if (!std::isfinite(seconds)) {
      throw UsageError(fmt::format("--time: {} is not a number of seconds", seconds));
    }
    time = seconds;
  };
  command.add_option_function<double>("--time", assign, help);
}

/// Requires that the command has a `scene`.
void add_selection(CLI::App& command, scene::Selection& selection) {
  add_given<std::string>(command, "--animation", selection.animation,
                         "A name, a number or none; by default, all that can play together")
      ->needs("scene");
  add_given<std::string>(command, "--camera", selection.camera,
                         "A name, a number or fit; by default, the file's first")
      ->needs("scene");
}

/// What `render` and `view` share.
template <class Options>
void add_picture_flags(CLI::App& command, Options& options) {
  add_given<std::string>(command, "scene", options.scene,
                         "A .gltf or .glb file; without one, the built-in scene");
  command
      .add_option_function<std::string>(
          "--size", [&options](const std::string& text) { parse_size(text, options); }, "In pixels")
      ->type_name("WxH")
      ->default_str(fmt::format("{}x{}", options.width, options.height));
  add_selection(command, options.selection);
  add_route(command, "--route", options.object_route, "The route of the per-draw block");
  add_route(command, "--material-route", options.surface_route, "The route of the material block");
}

void add_render(CLI::App& command, RenderOptions& options) {
  add_given<std::string>(command, "-o,--output", options.output, "The PNG to write")->required();
  add_picture_flags(command, options);
  add_time(command, options.time, "Seconds into the animation");
  add_api(command, options.api);
  add_report_flags(command, options.validate, options.json);
}

void add_view(CLI::App& command, view::Options& options) {
  add_picture_flags(command, options);
  add_time(command, options.time, "Start paused, so many seconds in");
  add_given<std::string>(command, "--shaders", options.shaders,
                         "Reload the shaders there on save; any that it lacks are written")
      ->type_name("FOLDER");
  add_given<std::uint32_t>(command, "--frames", options.frames, "Close after so many frames")
      ->check(CLI::Range(1U, std::numeric_limits<std::uint32_t>::max(), "POSITIVE"));
  command.add_flag("--validate", options.validate,
                   "Fail, on closing, on any message of Vulkan's validation layers");
}

void add_bench(CLI::App& command, bench::Options& options) {
  add_given<std::string>(command, "scene", options.scene,
                         "A .gltf or .glb file to draw in place of a workload");
  std::vector<std::string> workloads(bench::catalog.size());
  std::ranges::transform(bench::catalog, workloads.begin(), &bench::WorkloadSpec::name);
  add_given<std::string>(command, "--workload", options.workload, "What to draw")
      ->check(CLI::IsMember(workloads))
      ->excludes("scene")
      ->default_str("objects");
  command.add_flag("--sorted", options.sorted, "Sort by pipeline, material and mesh beforehand");
  command.add_flag("--matrix", options.matrix,
                   "Run the chief rows of all workloads at two sizes, and list the worst");
  add_given<std::uint32_t>(command, "--objects", options.objects, "Draws per frame");
  add_given<std::uint32_t>(command, "--frames", options.frames, "Measured frames per row");
  add_given<std::uint32_t>(command, "--reloads", options.reloads, "Loads of all the materials");
  command.add_option("--threads", options.threads, "Recording threads, up to 64");
  command.add_option("--rows", options.rows, "Only these rows, such as ferry/batch,hand or push")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--record-only", options.record_only,
                   "For a profiler: run only the rows named, and submit nothing");
  command.add_flag("--no-multi-draw", options.no_multi_draw,
                   "On WebGPU, leave wgpu-native's multi-draw off, as in a browser");
  add_api(command, options.api);
  add_report_flags(command, options.validate, options.json);
}

void add_doctor(CLI::App& command, doctor::Options& options) {
  add_api(command, options.api);
  add_report_flags(command, options.validate, options.json);
}

/// Nothing unless `text` is SET.BINDING or push.
std::optional<Slot> parse_slot(const std::string& text) {
  if (text == "push") return push_slot;
  Slot slot;
  const char* end = text.data() + text.size();
  const auto set = std::from_chars(text.data(), end, slot.set);
  if (set.ec == std::errc() && set.ptr != end && *set.ptr == '.' && slot.set != push_slot.set) {
    const auto binding = std::from_chars(set.ptr + 1, end, slot.binding);
    if (binding.ec == std::errc() && binding.ptr == end) return slot;
  }
  return std::nullopt;
}

/// A flag that declares a block each time that it is given.
void add_declaration(CLI::App& command, const std::string& flag, Frequency frequency,
                     std::vector<BlockDeclaration>& blocks, const std::string& help) {
  const auto declare = [flag, frequency, &blocks](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const std::size_t equals = text.find('=');
      const std::string block = text.substr(0, equals);
      const auto route =
          equals == std::string::npos ? Route::automatic : parse_route(text.substr(equals + 1));
      if (block.empty() || !route)
        throw UsageError(fmt::format("{}: {} is neither BLOCK nor BLOCK=ROUTE", flag, text));
      const std::optional<Slot> slot = parse_slot(block);
      blocks.push_back(
          {.name = slot ? "" : block, .slot = slot, .frequency = frequency, .route = *route});
    }
  };
  command.add_option_function<std::vector<std::string>>(flag, declare, help)
      ->type_name("BLOCK[=ROUTE]")
      ->allow_extra_args(false);
}

CLI::Option* add_paths(CLI::App& command, const std::string& name,
                       std::vector<std::filesystem::path>& paths, const std::string& help) {
  const auto assign = [&paths](const std::vector<std::string>& texts) {
    paths.assign(texts.begin(), texts.end());
  };
  return command.add_option_function<std::vector<std::string>>(name, assign, help);
}

void add_glsl_flags(CLI::App& command, shader::GlslOptions& options) {
  const auto assign_stage = [&options](const std::string& name) {
    options.stage = shader::stage_with_extension(name);
    if (!options.stage)
      throw UsageError(fmt::format("--stage: {} is not vert, frag or the like", name));
  };
  command.add_option_function<std::string>(
      "--stage", assign_stage, "The stage of GLSL whose name does not tell, such as frag");
  add_paths(command, "-I", options.include_folders, "A folder that #include searches")
      ->allow_extra_args(false);
  command.add_option("-D", options.defines, "A macro for GLSL: NAME or NAME=VALUE")
      ->allow_extra_args(false);
}

void add_language(CLI::App& command, Language& language) {
  const auto assign = [&language](const std::string& name) {
    language = language_named(name).value();
  };
  command
      .add_option_function<std::string>("--language", assign,
                                        "What stripped SPIR-V was compiled from")
      ->check(CLI::IsMember({"glsl", "hlsl", "slang-column-major", "slang-row-major"}));
}

void add_reflect(CLI::App& command, shader::ReflectOptions& options) {
  add_given<std::string>(command, "shader", options.shader, "SPIR-V or GLSL")->required();
  command.add_flag("--json", options.json, "Print the report as JSON");
  add_language(command, options.language);
  add_glsl_flags(command, options.glsl);
}

void add_header(CLI::App& command, shader::HeaderOptions& options) {
  add_paths(command, "shaders", options.shaders, "SPIR-V or GLSL")->required();
  add_given<std::string>(command, "-o,--output", options.output, "The header to write")->required();
  command.add_option("--namespace", options.space, "Of the structs")->capture_default_str();
  add_language(command, options.language);
  add_glsl_flags(command, options.glsl);
}

void add_rewrite(CLI::App& command, shader::RewriteOptions& options) {
  add_paths(command, "shaders", options.shaders, "One pipeline's stages, as SPIR-V or GLSL")
      ->required();
  const auto assign_block = [&options](const std::string& text) {
    options.block = parse_slot(text);
    if (!options.block)
      throw UsageError(fmt::format("--block: {} is neither SET.BINDING nor push", text));
  };
  CLI::Option* block =
      command.add_option_function<std::string>("--block", assign_block, "A per-draw block to move")
          ->type_name("SET.BINDING|push");
  const auto assign_route = [&options](const std::string& name) {
    options.route = parse_route(name).value();
  };
  block->needs(command.add_option_function<std::string>("--route", assign_route, "Its route")
                   ->check(CLI::IsMember({"push", "batch"}))
                   ->needs(block));
  add_declaration(command, "--per-frame", Frequency::per_frame, options.declared,
                  "A block that many draws share, by its name or as --block takes it");
  add_declaration(command, "--per-material", Frequency::per_material, options.declared,
                  "A block that changes with the material");
  add_declaration(command, "--per-draw", Frequency::per_draw, options.declared,
                  "A block that changes with every draw");
  command.add_flag("--no-bindless", options.no_bindless,
                   "As on a device without descriptor indexing");
  command.add_flag_callback(
      "--host-draws", [&options] { options.drawn_by = DrawnBy::host; },
      "The host records the program's draws, so they never merge");
  CLI::Option* layout = add_paths(command, "--layout", options.layout,
                                  "A shader of the layout that the program joins")
                            ->allow_extra_args(false);
  command
      .add_option("--layout-define", options.layout_defines,
                  "A macro for the layout's GLSL, in place of those of -D")
      ->allow_extra_args(false)
      ->needs(layout);
  add_given<std::string>(command, "-o,--output", options.folder, "The folder to write to")
      ->required();
  command
      .add_option("--entry", options.entry_points,
                  "An entry point to take, where a module has several")
      ->allow_extra_args(false);
  add_language(command, options.language);
  add_glsl_flags(command, options.glsl);
}

/// If the command is given, `chosen` becomes its options.
template <class Options>
void add_command(CLI::App& app, std::optional<Command>& chosen, const std::string& name,
                 void (*add_flags)(CLI::App&, Options&), const std::string& help) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(name, help);
  add_flags(command, *options);
  command.callback([options, &chosen] { chosen = *options; });
}

}  // namespace

Command parse_arguments(int argc, const char* const* argv) {
  CLI::App app("ferry carries C++ structs to shaders. This program shows it at work.", "ferry");
  app.set_version_flag("--version", "ferry " FERRY_VERSION);
  app.require_subcommand(0, 1);
  std::optional<Command> chosen;
  add_command(app, chosen, "render", add_render, "Render a glTF scene to a PNG");
  add_command(app, chosen, "view", add_view,
              "Show a glTF scene in a window, and switch routes live");
  add_command(app, chosen, "bench", add_bench, "Time ferry beside hand-written Vulkan or WebGPU");
  add_command(app, chosen, "doctor", add_doctor, "List the devices, and try each route on them");
  add_command(app, chosen, "reflect", add_reflect, "Map a shader's blocks and bindings");
  add_command(app, chosen, "header", add_header, "Write C++ structs for shaders' blocks");
  add_command(app, chosen, "rewrite", add_rewrite, "Write the SPIR-V that ferry gives the driver");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Help{app.help()};
  } catch (const CLI::CallForVersion& version) {
    return Help{std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (chosen) return *chosen;
  throw UsageError("a command is needed: render, view, bench, doctor, reflect, header or rewrite");
}

}  // namespace ferry::tool::cli
