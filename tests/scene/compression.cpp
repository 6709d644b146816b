#include "scene/compression.hpp"

#include <cstring>
#include <map>
#include <stdexcept>

#include <draco/compression/encode.h>
#include <meshoptimizer.h>

namespace ferry::test {
namespace {

/// The tightly packed data of an accessor that Gltf::accessor() made.
struct Stored {
  Stored(const Gltf& gltf, const json& index) {
    const json& accessor = gltf.document["accessors"][index.get<std::size_t>()];
    view = accessor["bufferView"];
    const json& range = gltf.document["bufferViews"][static_cast<std::size_t>(view)];
    bytes = gltf.buffer.substr(range["byteOffset"], range["byteLength"]);
    count = accessor["count"];
    stride = bytes.size() / count;
    component = accessor["componentType"];
  }

  [[nodiscard]] std::vector<unsigned> indices() const {
    std::vector<unsigned> wide(count);
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&wide[i], &bytes[i * stride], stride);
    return wide;
  }

  int view;
  std::string bytes;
  std::size_t count;
  std::size_t stride;
  int component;
};

bool is_triangle_list(const json& primitive) {
  return primitive.contains("indices") && primitive.value("mode", 4) == 4;
}

unsigned char* data_of(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

std::string meshopt_indices(const Stored& stored, bool as_triangles) {
  const std::vector<unsigned> indices = stored.indices();
  std::string encoded(meshopt_encodeIndexBufferBound(3 * stored.count, 1U << 16U), '\0');
  meshopt_encodeIndexVersion(1);
  const auto size = as_triangles ? meshopt_encodeIndexBuffer(data_of(encoded), encoded.size(),
                                                             indices.data(), indices.size())
                                 : meshopt_encodeIndexSequence(data_of(encoded), encoded.size(),
                                                               indices.data(), indices.size());
  return encoded.substr(0, size);
}

int add_draco_attribute(draco::Mesh& mesh, const std::string& role, const Stored& stored) {
  const std::map<int, draco::DataType> types{{5120, draco::DT_INT8},
                                             {5121, draco::DT_UINT8},
                                             {5122, draco::DT_INT16},
                                             {5123, draco::DT_UINT16},
                                             {5126, draco::DT_FLOAT32}};
  const draco::DataType type = types.at(stored.component);
  const auto stride = static_cast<int>(stored.stride);
  draco::GeometryAttribute format;
  format.Init(
      role == "POSITION" ? draco::GeometryAttribute::POSITION : draco::GeometryAttribute::GENERIC,
      nullptr, static_cast<std::uint8_t>(stride / draco::DataTypeLength(type)), type, false, stride,
      0);
  mesh.set_num_points(static_cast<std::uint32_t>(stored.count));
  draco::PointAttribute& attribute =
      *mesh.attribute(mesh.AddAttribute(format, true, mesh.num_points()));
  attribute.buffer()->Write(0, stored.bytes.data(), stored.bytes.size());
  return static_cast<int>(attribute.unique_id());
}

void compress_with_draco(Gltf& gltf, json& primitive) {
  draco::Mesh mesh;
  json extension;
  for (const auto& [role, accessor] : primitive["attributes"].items()) {
    extension["attributes"][role] = add_draco_attribute(mesh, role, {gltf, accessor});
  }
  const std::vector<unsigned> indices = Stored(gltf, primitive["indices"]).indices();
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    using Point = draco::PointIndex;
    mesh.AddFace({Point(indices[i]), Point(indices[i + 1]), Point(indices[i + 2])});
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(primitive.contains("targets") ? draco::MESH_SEQUENTIAL_ENCODING
                                                          : draco::MESH_EDGEBREAKER_ENCODING);
  draco::EncoderBuffer encoded;
  if (const draco::Status status = encoder.EncodeMeshToBuffer(mesh, &encoded); !status.ok()) {
    throw std::runtime_error(status.error_msg_string());
  }
  extension["bufferView"] = gltf.view({encoded.data(), encoded.size()});
  primitive["extensions"]["KHR_draco_mesh_compression"] = extension;

  const auto drop_data = [&](json& index) {
    json accessor = gltf.document["accessors"][index.get<std::size_t>()];
    accessor.erase("bufferView");
    index = gltf.add("accessors", accessor);
  };
  drop_data(primitive["indices"]);
  for (json& accessor : primitive["attributes"]) drop_data(accessor);
}

}  // namespace

void set_meshopt(Gltf& gltf, int view, const std::string& encoded, json extension) {
  json& views = gltf.document["bufferViews"];
  const auto source = static_cast<std::size_t>(gltf.view(encoded));
  extension.update(views[source]);
  views.erase(source);
  json& range = views[static_cast<std::size_t>(view)];
  range["buffer"] = 1;
  range["extensions"]["EXT_meshopt_compression"] = extension;
  gltf.document["buffers"][1] = {{"byteLength", gltf.buffer.size()}};
}

std::string meshopt_vertices(const std::string& bytes, std::size_t stride) {
  const std::size_t count = bytes.size() / stride;
  std::string encoded(meshopt_encodeVertexBufferBound(count, stride), '\0');
  meshopt_encodeVertexVersion(0);
  encoded.resize(
      meshopt_encodeVertexBuffer(data_of(encoded), encoded.size(), bytes.data(), count, stride));
  return encoded;
}

Gltf with_meshopt(Gltf gltf) {
  std::map<std::size_t, std::string> index_modes;
  for (const json& mesh : gltf.document["meshes"]) {
    for (const json& primitive : mesh["primitives"]) {
      if (!primitive.contains("indices")) continue;
      index_modes[primitive["indices"]] = is_triangle_list(primitive) ? "TRIANGLES" : "INDICES";
    }
  }
  for (std::size_t i = 0; i < gltf.document["accessors"].size(); ++i) {
    if (!gltf.document["accessors"][i].contains("bufferView")) continue;
    const Stored stored(gltf, i);
    const bool is_index = index_modes.contains(i);
    if (stored.stride % (is_index ? 2 : 4) != 0) continue;
    const std::string mode = is_index ? index_modes[i] : "ATTRIBUTES";
    set_meshopt(gltf, stored.view,
                is_index ? meshopt_indices(stored, mode == "TRIANGLES")
                         : meshopt_vertices(stored.bytes, stored.stride),
                {{"mode", mode}, {"count", stored.count}, {"byteStride", stored.stride}});
  }
  gltf.document["extensionsRequired"].push_back("EXT_meshopt_compression");
  return gltf;
}

Gltf with_draco(Gltf gltf) {
  for (json& mesh : gltf.document["meshes"]) {
    for (json& primitive : mesh["primitives"]) {
      if (is_triangle_list(primitive)) compress_with_draco(gltf, primitive);
    }
  }
  gltf.document["extensionsRequired"].push_back("KHR_draco_mesh_compression");
  return gltf;
}

}  // namespace ferry::test
