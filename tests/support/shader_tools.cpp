#include "shader_tools.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "support/files.hpp"

namespace ferry::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::uint32_t>;

std::string shell_quoted(const fs::path& path) {
  std::string quoted = "'";
  for (const char letter : path.string())
    quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// The command and its output if it fails in `folder`; empty if it succeeds.
std::string run_in(const ScratchFolder& folder, const std::string& command) {
  const std::string line = "cd " + shell_quoted(folder / ".") + " && (" + command + ") >log 2>&1";
  if (std::system(line.c_str()) == 0) return {};
  return command + " failed:\n" + read_file(folder / "log");
}

/// FNV-1a, since std::hash may differ between machines.
std::uint64_t hash_of(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

fs::path cache_folder() {
  const char* named = std::getenv("FERRY_SHADER_CACHE");
  return named && *named ? fs::path(named) : fs::temp_directory_path() / "ferry-shader-cache";
}

/// What `command` writes to out.spv when the file `source` holds `source`.
Words cached_output(const std::string& command, std::string_view source) {
  const std::uint64_t key = hash_of(command + '\n' + std::string(source));
  const fs::path entry = cache_folder() / (std::to_string(key) + ".spv");
  if (!fs::exists(entry)) {
    const ScratchFolder workspace(cache_folder());
    write_file(workspace / "source", source);
    if (const std::string log = run_in(workspace, command); !log.empty())
      throw std::runtime_error(log);
    fs::rename(workspace / "out.spv", entry);  // atomic, so no reader sees half an entry
  }
  return read_words(entry);
}

}  // namespace

Words compile(Stage stage, std::string_view source, const CompileOptions& options) {
  constexpr std::array stage_names{"vert", "tesc", "tese",  "geom",  "frag",  "comp", "task",
                                   "mesh", "rgen", "rahit", "rchit", "rmiss", "rint", "rcall"};
  constexpr std::array debug_flags{"", " -g0", " -g", " -gV"};
  std::string command = "glslangValidator -V --target-env " + std::string(options.target) + " -S " +
                        stage_names.at(static_cast<std::size_t>(stage)) +
                        debug_flags.at(static_cast<std::size_t>(options.debug));
  if (options.hlsl) command += " -D -e main";
  command += " -o out.spv source";
  if (options.optimize) command += " && spirv-opt -O out.spv -o out.spv";
  return cached_output(command, source);
}

Words assemble(std::string_view source, std::string_view target) {
  const std::string environment =
      target.starts_with("spirv") ? "spv" + std::string(target.substr(5)) : std::string(target);
  return cached_output(
      "spirv-as --preserve-numeric-ids --target-env " + environment + " -o out.spv source", source);
}

std::string spirv_val(std::span<const std::uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  const fs::path verdict = cache_folder() / (std::to_string(hash_of(bytes)) + ".verdict");
  const bool keeps_verdicts = std::getenv("FERRY_KEEP_VERDICTS") != nullptr;
  if (keeps_verdicts && fs::exists(verdict)) return read_file(verdict);

  const std::uint32_t version = words.size() > 1 ? words[1] : 0;
  const char* environment = "vulkan1.1";
  if (version >= 0x10400) environment = version >= 0x10600 ? "vulkan1.3" : "vulkan1.2";
  const fs::path current = fs::path(FERRY_CONDA_PREFIX) / "bin/spirv-val";
  const std::string tool = fs::exists(current) ? shell_quoted(current) : "spirv-val";

  const ScratchFolder workspace;
  write_words(workspace / "in.spv", words);
  std::string complaints = run_in(workspace, tool + " --target-env " + environment + " in.spv");
  if (keeps_verdicts) write_file(verdict, complaints);
  return complaints;
}

}  // namespace ferry::test
