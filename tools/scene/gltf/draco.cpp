#include "scene/gltf/draco.hpp"

#include <cstring>
#include <set>
#include <string>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "scene/gltf/accessor.hpp"
#include "scene/gltf/meshes.hpp"

namespace ferry::tool::scene::gltf {
namespace {

/// The Draco data in one buffer view, and the accessors that are to get it.
class DracoStream {
 public:
  /// Reads only the counts at the start. Draco has no call for that, and allocates what they say.
  DracoStream(tinygltf::Model& model, int view) : model_(model), view_(view) {
    draco::DecoderBuffer buffer = open();
    draco::DracoHeader header{};
    require_intact(draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok());
    if (header.version_major != 2 || header.version_minor != 2 ||
        header.encoder_type != draco::TRIANGULAR_MESH) {
      refuse("{} is not a triangle mesh of bitstream version 2.2, as glTF requires", name());
    }
    if ((header.flags & METADATA_FLAG_MASK) != 0) {
      draco::GeometryMetadata unused;
      require_intact(draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &unused));
    }
    const auto read = [&](std::uint32_t& count) {
      require_intact(draco::DecodeVarint(&count, &buffer));
    };
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
      read(triangles_);
      read(least_vertices_);
    } else {
      std::uint8_t traversal = 0;
      require_intact(buffer.Decode(&traversal));
      read(least_vertices_);
      read(triangles_);
    }
  }

  /// Refuses a primitive whose accessors, by which the limits were checked, claim too little.
  void check_counts(const tinygltf::Primitive& primitive) const {
    if (primitive.mode != TINYGLTF_MODE_TRIANGLES &&
        primitive.mode != TINYGLTF_MODE_TRIANGLE_STRIP) {
      refuse("{} belongs to a primitive of mode {}, which has no triangles", name(),
             primitive.mode);
    }
    const std::uint64_t triangles = listed_index_count(model_, primitive) / 3;
    const std::size_t vertices = vertex_count_of(model_, primitive);
    if (triangles_ > triangles || least_vertices_ > vertices) {
      refuse("{} has {} triangles and at least {} vertices, but its primitive has {} and {}",
             name(), triangles_, least_vertices_, triangles, vertices);
    }
  }

  /// Points the primitive at the accessors that decode() fills.
  void serve(tinygltf::Primitive& primitive, Tally& decoded) {
    if (indices_ < 0) {
      tinygltf::Accessor indices;
      indices.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
      indices.type = TINYGLTF_TYPE_SCALAR;
      indices.count = std::size_t{3} * triangles_;
      indices_ = append(model_.accessors, std::move(indices));
      give_view(indices_, decoded);
    }
    primitive.indices = indices_;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    const tinygltf::Value& ids = primitive.extensions.at(draco_extension).Get("attributes");
    for (auto& [role, accessor] : primitive.attributes) {
      if (!ids.Has(role)) continue;
      const auto [entry, is_new] =
          attributes_.try_emplace({ids.Get(role).GetNumberAsInt(), accessor}, accessor);
      if (is_new) {
        // An accessor that has data, as a fallback or from another stream, may have other readers.
        if (at(model_.accessors, accessor).bufferView >= 0) {
          entry->second = append(model_.accessors, at(model_.accessors, accessor));
        }
        give_view(entry->second, decoded);
      }
      accessor = entry->second;
    }
  }

  void decode() {
    draco::DecoderBuffer buffer = open();
    draco::Mesh mesh;
    const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
    require_intact(status.ok() && mesh.num_faces() == triangles_);
    fill<std::uint32_t>(indices_, [&](std::uint32_t i, std::uint32_t* index) {
      *index = mesh.face(draco::FaceIndex(i / 3))[i % 3].value();
      return *index < mesh.num_points();
    });
    for (const auto& [source, accessor] : attributes_) {
      const auto [id, described_by] = source;
      const draco::PointAttribute* attribute =
          mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
      if (attribute == nullptr) refuse("{} has no attribute {}", name(), id);
      const tinygltf::Accessor& wanted = at(model_.accessors, accessor);
      if (wanted.count != mesh.num_points() || width_of(wanted) != attribute->num_components()) {
        refuse("{} has {} elements of {} numbers for accessors[{}], which needs {} of {}", name(),
               mesh.num_points(), attribute->num_components(), described_by, wanted.count,
               width_of(wanted));
      }
      with_component_type(wanted.componentType, name(), [&]<class T>(T /*zero*/) {
        fill<T>(accessor, [&](std::uint32_t i, T* element) {
          const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(i));
          return value.value() < attribute->size() && attribute->ConvertValue(value, element);
        });
      });
    }
  }

 private:
  template <class T>
  static int append(std::vector<T>& table, T entry) {
    table.push_back(std::move(entry));
    return static_cast<int>(table.size()) - 1;
  }

  static std::size_t width_of(const tinygltf::Accessor& accessor) {
    return static_cast<std::size_t>(
        tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)));
  }

  [[nodiscard]] std::string name() const {
    return fmt::format("the Draco data of bufferViews[{}]", view_);
  }

  void require_intact(bool is_intact) const {
    if (!is_intact) refuse("{} is truncated or corrupt", name());
  }

  [[nodiscard]] draco::DecoderBuffer open() const {
    const std::span<const unsigned char> bytes = view_bytes(model_, view_);
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return buffer;
  }

  /// The view stays empty until fill().
  void give_view(int index, Tally& decoded) {
    tinygltf::Accessor& accessor = model_.accessors[static_cast<std::size_t>(index)];
    with_component_type(accessor.componentType, "an accessor of " + name(), [&](auto zero) {
      decoded.add(accessor.count * width_of(accessor) * sizeof zero);
    });
    accessor.bufferView = append(model_.bufferViews, {});
    accessor.byteOffset = 0;
  }

  /// `read(i, numbers)` writes one element, and returns whether it could.
  template <class T, class Read>
  void fill(int index, const Read& read) {
    const tinygltf::Accessor& accessor = at(model_.accessors, index);
    std::vector<T> element(width_of(accessor));
    const std::size_t size = element.size() * sizeof(T);
    Bytes bytes(accessor.count * size);
    for (std::uint32_t i = 0; i < accessor.count; ++i) {
      require_intact(read(i, element.data()));
      std::memcpy(&bytes[i * size], element.data(), size);
    }
    store(model_, model_.bufferViews[static_cast<std::size_t>(accessor.bufferView)],
          std::move(bytes));
  }

  tinygltf::Model& model_;
  int view_;
  std::uint32_t triangles_ = 0;
  /// The decoder adds vertices where an attribute has a seam.
  std::uint32_t least_vertices_ = 0;
  int indices_ = -1;
  /// The accessor to fill, by the attribute's id in Draco and the file's accessor for it.
  std::map<std::pair<int, int>, int> attributes_;
};

}  // namespace

int draco_view_of(const tinygltf::Primitive& primitive) {
  const auto found = primitive.extensions.find(draco_extension);
  return found == primitive.extensions.end() ? -1
                                             : found->second.Get("bufferView").GetNumberAsInt();
}

void decode_draco(tinygltf::Model& model, const Census& census, Tally& decoded) {
  std::set<const tinygltf::Primitive*> shown;
  for (const auto& mesh : census.meshes) {
    for (const Census::Primitive& primitive : mesh) shown.insert(primitive.source);
  }
  std::map<int, DracoStream> streams;
  for (tinygltf::Mesh& mesh : model.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      const int view = draco_view_of(primitive);
      if (view < 0 || !shown.contains(&primitive)) continue;
      DracoStream& stream = streams.try_emplace(view, model, view).first->second;
      stream.check_counts(primitive);
      stream.serve(primitive, decoded);
    }
  }
  for (auto& [view, stream] : streams) stream.decode();
}

}  // namespace ferry::tool::scene::gltf
