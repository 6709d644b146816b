// Writes the glTF files that tests load.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace ferry::test {

using nlohmann::json;

/// A PNG of 0xRRGGBBAA pixels, top row first.
[[nodiscard]] std::string png_of(int width, const std::vector<std::uint32_t>& pixels);

/// A glTF document with one buffer. Each call adds something and returns its index.
struct Gltf {
  json document{{"asset", {{"version", "2.0"}}}};
  std::string buffer;

  int add(const char* table, const json& entry);
  int view(const std::string& bytes);
  /// `type` is "SCALAR", "VEC2", "VEC3", "VEC4" or "MAT4".
  template <class T = float>
  int accessor(const std::string& type, const std::vector<T>& numbers, bool normalized = false) {
    constexpr int integer = (sizeof(T) == 4 ? 5124 : 5118 + 2 * sizeof(T)) + std::is_unsigned_v<T>;
    const std::string bytes(reinterpret_cast<const char*>(numbers.data()),
                            numbers.size() * sizeof(T));
    return accessor(type, std::is_integral_v<T> ? integer : 5126, bytes, numbers.size(),
                    normalized);
  }
  /// A texture of an embedded PNG.
  int texture(int width, const std::vector<std::uint32_t>& pixels,
              const json& sampler = json::object());
  /// A mesh of one primitive.
  int mesh(const json& primitive);

  /// An indexed square from (-1, -1) to (1, 1) that faces +Z, with normals and an upright texture.
  json square();

  /// As a .gltf file that expects its buffer at `uri`.
  [[nodiscard]] std::string text(const std::string& uri) const;
  [[nodiscard]] std::string glb() const;

 private:
  int accessor(const std::string& type, int component, const std::string& bytes,
               std::size_t numbers, bool normalized);
};

}  // namespace ferry::test
