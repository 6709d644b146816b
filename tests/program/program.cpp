#include "program/program.hpp"

#include <cstdlib>
#include <memory>
#include <sstream>
#include <stdexcept>

#include <stb_image.h>

#include "support/files.hpp"

namespace ferry::test {
namespace {

/// SwiftShader warns of the capability to index an array of textures, which it has, and Mesa's
/// drm-shim of a query that it does not know.
std::string without_driver_chatter(const std::string& errors) {
  std::istringstream lines(errors);
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with("WARNING: UNSUPPORTED: Unsupported capability 29") ||
        line.starts_with("DRM_IOCTL_GET_CAP: unhandled"))
      continue;
    kept += lines.eof() ? line : line + '\n';
  }
  return kept;
}

}  // namespace

std::string program_path() {
  const char* elsewhere = std::getenv("FERRY_PROGRAM");
  return elsewhere ? elsewhere : FERRY_PROGRAM;
}

Outcome run_ferry(const Arguments& arguments, const Arguments& environment) {
  Arguments words = environment;
  if (!words.empty()) words.insert(words.begin(), "env");
  words.push_back(program_path());
  words.insert(words.end(), arguments.begin(), arguments.end());
  Outcome outcome = run_process(std::move(words));
  outcome.err = without_driver_chatter(outcome.err);
  return outcome;
}

std::optional<std::vector<std::filesystem::path>> sample_scenes() {
  const char* folder = std::getenv("FERRY_SCENES");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() == ".gltf" || file.extension() == ".glb") files.push_back(file);
  }
  return files;
}

Picture Picture::read(const std::filesystem::path& file) {
  Picture picture;
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
      stbi_load(file.c_str(), &picture.width, &picture.height, &channels, 0), stbi_image_free);
  if (!bytes || channels != 3) throw std::runtime_error(file.string() + " is no RGB picture");
  const stbi_uc* next = bytes.get();
  for (int i = 0; i < picture.width * picture.height; ++i, next += 3) {
    picture.pixels.push_back({next[0], next[1], next[2]});
  }
  return picture;
}

Rgb Picture::at(int x, int y) const {
  const int index = y * width + x;
  return pixels.at(static_cast<std::size_t>(index));
}

Rendering render(Arguments arguments) {
  const ScratchFolder folder;
  arguments.insert(arguments.begin(), {"render", "--validate", "--json", "-o", folder / "a.png"});
  const Outcome outcome = run_ferry(arguments);
  if (outcome.exit_code != 0 || !outcome.err.empty()) {
    throw std::runtime_error("exit " + std::to_string(outcome.exit_code) + ": " + outcome.err);
  }
  return {Picture::read(folder / "a.png"), json::parse(outcome.out)};
}

std::size_t differences(const Picture& first, const Picture& second) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < first.pixels.size(); ++i) {
    if (first.pixels[i] != second.pixels.at(i)) ++count;
  }
  return count;
}

}  // namespace ferry::test
