#include "scene/gltf/accessor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

/// How one number is stored.
struct Component {
  std::size_t size;
  double (*read)(const unsigned char*);
  double largest;  // what a normalised 1 is stored as
  bool can_index;
};

template <class T>
Component component_of() {
  const auto read = [](const unsigned char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<double>(value);
  };
  const double largest = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1.0;
  return {sizeof(T), read, largest, std::is_unsigned_v<T>};
}

Component component_of(int type, const std::string& name) {
  return with_component_type(type, name, []<class T>(T /*zero*/) { return component_of<T>(); });
}

/// Elements in a buffer view, known to lie within it.
class Elements {
 public:
  Elements(const tinygltf::Model& model, int view, std::size_t offset, std::size_t count,
           std::size_t element_size, const std::string& name)
      : bytes_(view_bytes(model, view)),
        offset_(offset),
        stride_(at(model.bufferViews, view).byteStride) {
    if (stride_ == 0) stride_ = element_size;
    if (stride_ < element_size) {
      refuse("{} has elements of {} bytes, but bufferViews[{}] has a stride of {}", name,
             element_size, view, stride_);
    }
    const std::size_t end = count == 0 ? offset : offset + (count - 1) * stride_ + element_size;
    if (end > bytes_.size()) {
      refuse("{} ends at byte {}, but bufferViews[{}] has {}", name, end, view, bytes_.size());
    }
  }

  const unsigned char* operator[](std::size_t i) const { return &bytes_[offset_ + i * stride_]; }

 private:
  std::span<const unsigned char> bytes_;
  std::size_t offset_;
  std::size_t stride_;
};

std::string name_of(int accessor, std::string_view role) {
  return fmt::format("accessors[{}] ({})", accessor, role);
}

/// Calls `visit(element, bytes)` for each stored element, then for each sparse replacement.
template <class Visit>
void for_each_stored(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                     std::size_t element_size, const std::string& name, const Visit& visit) {
  if (accessor.bufferView >= 0) {
    const Elements elements(model, accessor.bufferView, accessor.byteOffset, accessor.count,
                            element_size, name);
    for (std::size_t i = 0; i < accessor.count; ++i) visit(i, elements[i]);
  }
  const auto& sparse = accessor.sparse;
  if (!sparse.isSparse) return;
  const std::string sparse_name = "the sparse part of " + name;
  const auto count = static_cast<std::size_t>(sparse.count);
  const Component index = component_of(sparse.indices.componentType, sparse_name);
  if (!index.can_index) refuse("{} must have unsigned integers as indices", sparse_name);
  if (count > accessor.count) refuse("{} has more elements than the whole", sparse_name);
  const Elements indices(model, sparse.indices.bufferView,
                         static_cast<std::size_t>(sparse.indices.byteOffset), count, index.size,
                         sparse_name);
  const Elements values(model, sparse.values.bufferView,
                        static_cast<std::size_t>(sparse.values.byteOffset), count, element_size,
                        sparse_name);
  for (std::size_t i = 0; i < count; ++i) {
    const auto element = static_cast<std::size_t>(index.read(indices[i]));
    if (element >= accessor.count) {
      refuse("{} replaces element {} of {}", sparse_name, element, accessor.count);
    }
    visit(element, values[i]);
  }
}

/// All the numbers of an accessor in a row, and how many make an element.
template <class T>
struct Numbers {
  std::vector<T> values;
  std::size_t width;
};

template <class T>
Numbers<T> read_numbers(const tinygltf::Model& model, int index, std::string_view role,
                        std::initializer_list<int> types) {
  const tinygltf::Accessor& accessor = at(model.accessors, index);
  const std::string name = name_of(index, role);
  if (std::find(types.begin(), types.end(), accessor.type) == types.end()) {
    refuse("{} has the wrong type for its use", name);
  }
  const Component component = component_of(accessor.componentType, name);
  if (std::is_integral_v<T> && (!component.can_index || accessor.normalized)) {
    refuse("{} must hold unsigned integers", name);
  }
  const auto width = static_cast<std::size_t>(
      tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)));

  std::vector<T> values(accessor.count * width);
  const auto decode = [&](std::size_t element, const unsigned char* bytes) {
    for (std::size_t c = 0; c < width; ++c) {
      double value = component.read(bytes + c * component.size);
      if (!std::isfinite(value)) refuse("element {} of {} is not a finite number", element, name);
      if (accessor.normalized) value = std::max(value / component.largest, -1.0);
      values[element * width + c] = static_cast<T>(value);
    }
  };
  for_each_stored(model, accessor, width * component.size, name, decode);
  return {std::move(values), width};
}

}  // namespace

std::vector<glm::vec4> read_vectors(const tinygltf::Model& model, int accessor,
                                    std::string_view role, std::initializer_list<int> types) {
  const Numbers<float> numbers = read_numbers<float>(model, accessor, role, types);
  std::vector<glm::vec4> vectors(numbers.values.size() / numbers.width, glm::vec4(1));
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    std::copy_n(&numbers.values[i * numbers.width], numbers.width, &vectors[i][0]);
  }
  return vectors;
}

std::vector<float> read_reals(const tinygltf::Model& model, int accessor, std::string_view role,
                              int type) {
  return read_numbers<float>(model, accessor, role, {type}).values;
}

std::vector<glm::mat4> read_matrices(const tinygltf::Model& model, int accessor,
                                     std::string_view role) {
  const Numbers<float> numbers = read_numbers<float>(model, accessor, role, {TINYGLTF_TYPE_MAT4});
  std::vector<glm::mat4> matrices(numbers.values.size() / numbers.width);
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    std::copy_n(&numbers.values[i * numbers.width], numbers.width, &matrices[i][0][0]);
  }
  return matrices;
}

std::vector<std::uint32_t> read_indices(const tinygltf::Model& model, int accessor) {
  return read_numbers<std::uint32_t>(model, accessor, "indices", {TINYGLTF_TYPE_SCALAR}).values;
}

void require_count(const tinygltf::Model& model, int accessor, std::string_view role,
                   std::size_t count) {
  const std::size_t actual = at(model.accessors, accessor).count;
  if (actual != count) {
    refuse("{} has {} elements, where {} are needed", name_of(accessor, role), actual, count);
  }
}

std::span<const unsigned char> view_bytes(const tinygltf::Model& model, int view) {
  const tinygltf::BufferView& range = at(model.bufferViews, view);
  return std::span(at(model.buffers, range.buffer).data)
      .subspan(range.byteOffset, range.byteLength);
}

}  // namespace ferry::tool::scene::gltf
