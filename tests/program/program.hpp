// Runs the ferry program as a user would, and reads what it wrote.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/gltf_writer.hpp"
#include "support/process.hpp"

namespace ferry::test {

using Rgb = std::array<int, 3>;

inline constexpr Rgb black{0, 0, 0};
inline constexpr Rgb red{255, 0, 0};
inline constexpr Rgb green{0, 255, 0};
inline constexpr Rgb blue{0, 0, 255};
inline constexpr Rgb white{255, 255, 255};

/// The program of this build, or the one that FERRY_PROGRAM names.
std::string program_path();

/// `environment` holds further variables, each as NAME=VALUE.
Outcome run_ferry(const Arguments& arguments, const Arguments& environment = {});

/// The .gltf and .glb files under the folder that FERRY_SCENES names; nothing if it names none.
std::optional<std::vector<std::filesystem::path>> sample_scenes();

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Rgb> pixels;

  /// Throws unless `file` is an 8-bit RGB PNG.
  static Picture read(const std::filesystem::path& file);
  [[nodiscard]] Rgb at(int x, int y) const;
};

struct Rendering {
  Picture picture;
  json report;
};

/// Runs `ferry render` with --validate and --json. Throws unless it succeeds in silence.
Rendering render(Arguments arguments);

/// How many pixels differ, in pictures of one size.
[[nodiscard]] std::size_t differences(const Picture& first, const Picture& second);

}  // namespace ferry::test
