// Fills materials from JSON files. No C++ struct stands between a file and the shader's block.
#pragma once

#include "textures.hpp"  // first, so that volk comes before any other Vulkan header

#include <ferry/ferry.hpp>

#include <filesystem>

/// Returns `material` with all that the file gives, as one new version:
///
///     {"textures": {"albedo": "bricks"}, "surface": {"glow": 0.1, "layers": [{"height": 0.5}]}}
///
/// A key in "surface" may also be a path, such as "layers[1].height". An error names the file.
ferry::Result<ferry::vk::Material> apply_material_file(const std::filesystem::path& file,
                                                       ferry::vk::Material material,
                                                       const ferry::vk::Layout& layout,
                                                       const Textures& textures);
