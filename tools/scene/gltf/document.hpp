// From a file on disk to tinygltf's model of it.
#pragma once

#include <filesystem>
#include <string>

#include <tiny_gltf.h>

#include "scene/gltf/files.hpp"

namespace ferry::tool::scene::gltf {

/// Reads a .gltf or .glb file, whatever its name, and its buffers. In the result,
/// every index that the loader follows is in range and every buffer view lies within its buffer,
/// unless it awaits decode_meshopt(). Images are not yet read: each has either a `uri` or a buffer
/// view.
[[nodiscard]] tinygltf::Model read_document(const std::filesystem::path& file, Files& files);

/// Makes `view` cover a new buffer that holds `bytes`.
void store(tinygltf::Model& model, tinygltf::BufferView& view, Bytes bytes);

/// With U+FFFD in place of whatever is not UTF-8.
[[nodiscard]] std::string as_valid_utf8(const std::string& text);

/// The element that an index in the document refers to.
template <class T>
const T& at(const std::vector<T>& table, int index) {
  return table.at(static_cast<std::size_t>(index));
}

}  // namespace ferry::tool::scene::gltf
