// Buffer views that meshoptimizer compressed.
#pragma once

#include <span>
#include <vector>

#include "scene/gltf/document.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {

/// EXT_meshopt_compression, and KHR_meshopt_compression if the library is new enough for it.
[[nodiscard]] std::span<const char* const> meshopt_extensions();

[[nodiscard]] bool is_meshopt(const tinygltf::BufferView& view);

/// For each of the file's `count` buffers, whether it only stands in for compressed views. Such a
/// buffer is not read, and need not exist.
[[nodiscard]] std::vector<bool> fallback_buffers(const tinygltf::Model& model, std::size_t count);

/// Gives each compressed view a buffer with its decoded bytes. It adds all their sizes to `decoded`
/// before it decodes any.
void decode_meshopt(tinygltf::Model& model, Tally& decoded);

}  // namespace ferry::tool::scene::gltf
