#include "scene/gltf_writer.hpp"

#include <map>

#include <stb_image_write.h>

namespace ferry::test {
namespace {

std::string word(std::size_t value) {
  std::string bytes;
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

std::string padded(std::string bytes, char filler) {
  bytes.resize((bytes.size() + 3) / 4 * 4, filler);
  return bytes;
}

std::string chunk(const std::string& type, const std::string& bytes) {
  return word(bytes.size()) + type + bytes;
}

}  // namespace

std::string png_of(int width, const std::vector<std::uint32_t>& pixels) {
  std::string rgba;
  for (const std::uint32_t pixel : pixels) {
    const std::string bytes = word(pixel);
    rgba.append(bytes.rbegin(), bytes.rend());
  }
  std::string png;
  const auto append = [](void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<char*>(bytes),
                                            static_cast<std::size_t>(size));
  };
  stbi_write_png_to_func(append, &png, width, static_cast<int>(pixels.size()) / width, 4,
                         rgba.data(), 0);
  return png;
}

int Gltf::add(const char* table, const json& entry) {
  document[table].push_back(entry);
  return static_cast<int>(document[table].size()) - 1;
}

int Gltf::view(const std::string& bytes) {
  const json entry{{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}};
  buffer += padded(bytes, '\0');
  document["buffers"][0]["byteLength"] = buffer.size();
  return add("bufferViews", entry);
}

int Gltf::accessor(const std::string& type, int component, const std::string& bytes,
                   std::size_t numbers, bool normalized) {
  const std::map<std::string, std::size_t> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  return add("accessors", {{"bufferView", view(bytes)},
                           {"componentType", component},
                           {"normalized", normalized},
                           {"type", type},
                           {"count", numbers / widths.at(type)}});
}

int Gltf::texture(int width, const std::vector<std::uint32_t>& pixels, const json& sampler) {
  const int image =
      add("images", {{"bufferView", view(png_of(width, pixels))}, {"mimeType", "image/png"}});
  return add("textures", {{"source", image}, {"sampler", add("samplers", sampler)}});
}

int Gltf::mesh(const json& primitive) {
  return add("meshes", {{"primitives", json::array({primitive})}});
}

json Gltf::square() {
  json primitive;
  primitive["attributes"]["POSITION"] = accessor("VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0});
  primitive["attributes"]["NORMAL"] = accessor("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
  primitive["attributes"]["TEXCOORD_0"] = accessor("VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
  primitive["indices"] = accessor<std::uint16_t>("SCALAR", {0, 1, 2, 0, 2, 3});
  return primitive;
}

std::string Gltf::text(const std::string& uri) const {
  json whole = document;
  whole["buffers"][0]["uri"] = uri;
  return whole.dump(1);
}

std::string Gltf::glb() const {
  std::string chunks = chunk("JSON", padded(document.dump(), ' '));
  if (!buffer.empty()) chunks += chunk({"BIN\0", 4}, buffer);
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

}  // namespace ferry::test
