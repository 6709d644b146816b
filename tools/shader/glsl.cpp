#include "shader/glsl.hpp"

#include <algorithm>
#include <array>
#include <list>

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "shader/generator/files.hpp"

namespace ferry::tool::shader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_include_depth = 64;
constexpr std::size_t max_includes = 10'000;

struct StageNames {
  std::string_view extension;
  EShLanguage language;
};

/// In the order of Stage.
constexpr std::array<StageNames, 14> stage_names{{
    {"vert", EShLangVertex},
    {"tesc", EShLangTessControl},
    {"tese", EShLangTessEvaluation},
    {"geom", EShLangGeometry},
    {"frag", EShLangFragment},
    {"comp", EShLangCompute},
    {"task", EShLangTask},
    {"mesh", EShLangMesh},
    {"rgen", EShLangRayGen},
    {"rahit", EShLangAnyHit},
    {"rchit", EShLangClosestHit},
    {"rmiss", EShLangMiss},
    {"rint", EShLangIntersect},
    {"rcall", EShLangCallable},
}};

/// Keeps the texts that glslang is given, and finds those that they include.
class Sources : public glslang::TShader::Includer {
 public:
  explicit Sources(const GlslOptions& options) : options_(options) {}

  /// The text without a byte order mark. Throws past the limit.
  const std::string& keep(const fs::path& file, std::string source) {
    bytes_ += source.size();
    if (bytes_ > max_source_mebibytes << 20) {
      refuse(file, fmt::format("the source passes the limit of {} MiB", max_source_mebibytes));
    }
    if (source.find('\0') != std::string::npos) refuse(file, "it is not UTF-8 text");
    if (source.starts_with("\xef\xbb\xbf")) source.erase(0, 3);
    return texts_.emplace_back(std::move(source) + "\n");
  }

  // glslang reports only the failure of includeSystem(), which it calls after includeLocal()'s.
  IncludeResult* includeLocal(const char* name, const char* from, std::size_t depth) override {
    const fs::path beside = fs::path(from).parent_path() / portable(name);
    if (!seek(beside)) return nullptr;
    IncludeResult* result = include(beside, depth);
    if (result->headerName.empty()) local_failure_ = result;
    return result;
  }

  IncludeResult* includeSystem(const char* name, const char*, std::size_t depth) override {
    if (local_failure_ != nullptr) return local_failure_;
    for (const fs::path& folder : options_.include_folders) {
      const fs::path file = folder / portable(name);
      if (seek(file)) return include(file, depth);
    }
    return failure("there is no such file");
  }

  void releaseInclude(IncludeResult*) override {}

  std::vector<fs::path> included;

 private:
  /// Shaders written on Windows may separate folders with backslashes.
  static std::string portable(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return name;
  }

  bool seek(const fs::path& file) {
    if (options_.on_lookup) options_.on_lookup(file);
    return exists(file, error_);
  }

  IncludeResult* include(const fs::path& file, std::size_t depth) {
    if (depth > max_include_depth) {
      return failure(fmt::format("includes nest more than {} deep", max_include_depth));
    }
    if (included.size() == max_includes) {
      return failure(fmt::format("there are more than {} includes", max_includes));
    }
    if (!is_regular_file(file, error_)) return failure("it is not an ordinary file");
    included.push_back(file);
    try {
      const std::string& source = keep(file, read_file(file, max_source_mebibytes));
      return &results_.emplace_back(file.string(), source.data(), source.size(), nullptr);
    } catch (const std::runtime_error& error) {  // glslang is built without exceptions
      return failure(error.what());
    }
  }

  IncludeResult* failure(std::string cause) {
    const std::string& kept = texts_.emplace_back(std::move(cause));
    return &results_.emplace_back("", kept.data(), kept.size(), nullptr);
  }

  const GlslOptions& options_;
  std::size_t bytes_ = 0;
  std::error_code error_;
  IncludeResult* local_failure_ = nullptr;
  std::list<std::string> texts_;
  std::list<IncludeResult> results_;
};

struct Process {
  Process() { glslang::InitializeProcess(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { glslang::FinalizeProcess(); }
};

/// Later errors mostly follow from the first.
[[noreturn]] void refuse_with_log(const fs::path& file, std::string_view log) {
  constexpr std::string_view mark = "ERROR: ";
  if (const std::size_t first = log.find(mark); first != std::string_view::npos) {
    log.remove_prefix(first + mark.size());
  }
  log = log.substr(0, log.find('\n'));
  refuse(file,
         fmt::format("it does not compile: {}", log.substr(0, log.find_last_not_of(' ') + 1)));
}

std::string preamble_of(const GlslOptions& options) {
  std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (std::string define : options.defines) {
    const std::size_t equals = define.find('=');
    if (equals == std::string::npos) {
      define += " 1";
    } else {
      define[equals] = ' ';
    }
    preamble += fmt::format("#define {}\n", define);
  }
  return preamble;
}

}  // namespace

std::string_view extension_of(Stage stage) {
  return stage_names.at(static_cast<std::size_t>(stage)).extension;
}

std::optional<Stage> stage_with_extension(std::string_view extension) {
  const auto found = std::ranges::find(stage_names, extension, &StageNames::extension);
  if (found == stage_names.end()) return std::nullopt;
  return static_cast<Stage>(found - stage_names.begin());
}

Module compile_glsl(const fs::path& file, const std::string& source, Stage stage,
                    const GlslOptions& options) {
  Sources sources(options);
  const char* const text = sources.keep(file, source).c_str();
  const std::string name = file.string();
  const char* const name_text = name.c_str();
  const std::string preamble = preamble_of(options);
  const EShLanguage language = stage_names.at(static_cast<std::size_t>(stage)).language;
  const bool needs_1_2 = stage >= Stage::task;  // mesh and ray tracing stages need SPIR-V 1.4

  static const Process process;  // it keeps the built-in symbols, which are slow to make
  glslang::TShader shader(language);
  shader.setStringsWithLengthsAndNames(&text, nullptr, &name_text, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan,
                      needs_1_2 ? glslang::EShTargetVulkan_1_2 : glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv,
                      needs_1_2 ? glslang::EShTargetSpv_1_5 : glslang::EShTargetSpv_1_3);
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  if (!shader.parse(GetDefaultResources(), 100, false, rules, sources)) {
    refuse_with_log(file, shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules) || !program.mapIO()) refuse_with_log(file, program.getInfoLog());

  Module module{.file = file, .compiled = true, .included = std::move(sources.included)};
  glslang::GlslangToSpv(*program.getIntermediate(language), module.words);
  return module;
}

}  // namespace ferry::tool::shader
