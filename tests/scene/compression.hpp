// Compresses the glTF files of tests with the libraries' own encoders, and without loss.
#pragma once

#include "scene/gltf_writer.hpp"

namespace ferry::test {

/// Puts `encoded` in place of the view's bytes. `extension` has the mode, count and byteStride.
void set_meshopt(Gltf& gltf, int view, const std::string& encoded, json extension);
/// What meshoptimizer makes of vertices that have `stride` bytes each.
[[nodiscard]] std::string meshopt_vertices(const std::string& bytes, std::size_t stride);

/// Requires EXT_meshopt_compression for each accessor whose elements meshoptimizer can take.
[[nodiscard]] Gltf with_meshopt(Gltf gltf);

/// Requires KHR_draco_mesh_compression for each indexed list of triangles. Draco may reorder the
/// vertices, unless morph targets depend on their order.
[[nodiscard]] Gltf with_draco(Gltf gltf);

}  // namespace ferry::test
