// The shaders that the renderer's programs are made of.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ferry::tool::render {

struct ShaderFile {
  std::string_view name;  ///< In shaders/. The viewer compiles it again, with no macros.
  std::span<const std::uint32_t> spirv;
};

/// The stage that gives the picture its colours.
inline constexpr std::string_view color_fragment = "mesh.frag";

/// The stages of each program: for colour, for shadows and for the shadows of what is cut out.
[[nodiscard]] std::vector<std::vector<ShaderFile>> program_files();
/// The compute stage of skins and morph targets, which is a program apart.
[[nodiscard]] ShaderFile deform_file();

}  // namespace ferry::tool::render
