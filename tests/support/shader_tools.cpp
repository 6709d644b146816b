#include "shader_tools.hpp"

#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <sstream>
#include <stdexcept>

namespace ferry::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::uint32_t>;

std::optional<std::string> read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes << std::flush;
  if (!file) throw std::runtime_error("cannot write " + path.string());
}

Words to_words(std::string_view bytes) {
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  return words;
}

std::string shell_quoted(const fs::path& path) {
  std::string quoted = "'";
  for (const char letter : path.string())
    quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// A folder of our own to run tools in, removed afterwards.
class Workspace {
 public:
  explicit Workspace(const fs::path& parent) {
    std::random_device random;
    do {
      folder_ = parent / ("ferry-work-" + std::to_string(random()));
    } while (!fs::create_directories(folder_));
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  fs::path operator/(std::string_view file) const { return folder_ / file; }

  /// The command and its output if it fails; empty if it succeeds.
  [[nodiscard]] std::string run(const std::string& command) const {
    const std::string line = "cd " + shell_quoted(folder_) + " && (" + command + ") >log 2>&1";
    if (std::system(line.c_str()) == 0) return {};
    return command + " failed:\n" + read_file(folder_ / "log").value_or("");
  }

 private:
  fs::path folder_;
};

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
    const Workspace workspace(cache_folder());
    write_file(workspace / "source", source);
    if (const std::string log = workspace.run(command); !log.empty()) throw std::runtime_error(log);
    fs::rename(workspace / "out.spv", entry);  // atomic, so no reader sees half an entry
  }
  return to_words(read_file(entry).value());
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
  const std::uint32_t version = words.size() > 1 ? words[1] : 0;
  const char* environment = "vulkan1.1";
  if (version >= 0x10400) environment = version >= 0x10600 ? "vulkan1.3" : "vulkan1.2";
  const fs::path current = fs::path(FERRY_CONDA_PREFIX) / "bin/spirv-val";
  const std::string tool = fs::exists(current) ? shell_quoted(current) : "spirv-val";

  const Workspace workspace(fs::temp_directory_path());
  write_file(workspace / "in.spv",
             {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
  return workspace.run(tool + " --target-env " + environment + " in.spv");
}

}  // namespace ferry::test
