// From a file on disk to tinygltf's model of it.
#pragma once

#include <filesystem>

#include <tiny_gltf.h>

namespace ferry::tool::scene::gltf {

/// Reads a .gltf or .glb file, whatever its name, and the files that it refers to. In the result,
/// every index that the loader follows is in range and every buffer view lies within its buffer.
/// Images are still encoded: an image's bytes are in its `image`, or else in its buffer view.
[[nodiscard]] tinygltf::Model read_document(const std::filesystem::path& file);

/// The element that an index in the document refers to.
template <class T>
const T& at(const std::vector<T>& table, int index) {
  return table.at(static_cast<std::size_t>(index));
}

}  // namespace ferry::tool::scene::gltf
