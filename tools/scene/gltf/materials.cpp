#include "scene/gltf/materials.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include <stb_image.h>

#include "scene/gltf/accessor.hpp"
#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {
namespace {

constexpr bool as_color = true;
constexpr bool as_data = false;

AlphaMode alpha_mode_of(const std::string& name) {
  if (name == "OPAQUE") return AlphaMode::opaque;
  if (name == "MASK") return AlphaMode::mask;
  if (name == "BLEND") return AlphaMode::blend;
  refuse("a material has the unknown alphaMode \"{:.100}\"", name);
}

Wrap wrap_of(int code) {
  if (code == TINYGLTF_TEXTURE_WRAP_REPEAT) return Wrap::repeat;
  if (code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT) return Wrap::mirror;
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  refuse("a sampler has the unknown wrap mode {}", code);
}

/// The filter within a mipmap level, and the one between levels.
std::pair<Filter, std::optional<Filter>> filters_of(int code) {
  switch (code) {
    case TINYGLTF_TEXTURE_FILTER_NEAREST:
      return {Filter::nearest, std::nullopt};
    case TINYGLTF_TEXTURE_FILTER_LINEAR:
      return {Filter::linear, std::nullopt};
    case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST:
      return {Filter::nearest, Filter::nearest};
    case TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST:
      return {Filter::linear, Filter::nearest};
    case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR:
      return {Filter::nearest, Filter::linear};
    case TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR:
    case -1:  // not given
      return {Filter::linear, Filter::linear};
    default:
      refuse("a sampler has the unknown filter {}", code);
  }
}

glm::vec2 pair_or(const tinygltf::Value& object, const char* name, glm::vec2 fallback) {
  if (!object.Has(name)) return fallback;
  const tinygltf::Value& pair = object.Get(name);
  return {pair.Get(0).GetNumberAsDouble(), pair.Get(1).GetNumberAsDouble()};
}

/// KHR_texture_transform: scales, turns counter-clockwise as the image is seen, then moves.
glm::mat3 uv_transform_of(const tinygltf::Value& extension) {
  const glm::vec2 offset = pair_or(extension, "offset", glm::vec2(0));
  const glm::vec2 scale = pair_or(extension, "scale", glm::vec2(1));
  const double angle =
      extension.Has("rotation") ? extension.Get("rotation").GetNumberAsDouble() : 0;
  return {glm::vec3(std::cos(angle), -std::sin(angle), 0) * scale.x,
          glm::vec3(std::sin(angle), std::cos(angle), 0) * scale.y, glm::vec3(offset, 1)};
}

/// `texels` is the running total of the scene's images.
Image decode(std::span<const unsigned char> bytes, const std::string& name, std::uint64_t& texels) {
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(bytes.data(), size, &width, &height, nullptr) == 0 || width <= 0 ||
      height <= 0) {
    refuse("{} is not a PNG or JPEG image that can be read", name);
  }
  Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  const std::size_t count = std::size_t{image.width} * image.height;
  image_side_limit.check(std::max(image.width, image.height));
  texel_limit.check(texels += count);

  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes.data(), size, &width, &height, nullptr, 4), stbi_image_free);
  if (!pixels) refuse("{} is truncated or corrupt", name);
  image.rgba.assign(pixels.get(), pixels.get() + count * 4);
  return image;
}

}  // namespace

std::uint32_t Materials::index_of(int material) {
  const auto [entry, is_new] =
      materials_.try_emplace(material, static_cast<std::uint32_t>(scene_.materials.size()));
  if (is_new) {
    scene_.materials.push_back(material < 0 ? Material{} : convert(at(model_.materials, material)));
  }
  return entry->second;
}

Material Materials::convert(const tinygltf::Material& source) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  const std::vector<double>& color = pbr.baseColorFactor;
  const std::vector<double>& glow = source.emissiveFactor;
  return {.base_color = {color[0], color[1], color[2], color[3]},
          .emissive = {glow[0], glow[1], glow[2]},
          .metallic = static_cast<float>(pbr.metallicFactor),
          .roughness = static_cast<float>(pbr.roughnessFactor),
          .normal_scale = static_cast<float>(source.normalTexture.scale),
          .occlusion_strength = static_cast<float>(source.occlusionTexture.strength),
          .alpha_cutoff = static_cast<float>(source.alphaCutoff),
          .alpha_mode = alpha_mode_of(source.alphaMode),
          .double_sided = source.doubleSided,
          .unlit = source.extensions.contains("KHR_materials_unlit"),
          .base_color_texture = texture(pbr.baseColorTexture, as_color),
          .metallic_roughness_texture = texture(pbr.metallicRoughnessTexture, as_data),
          .normal_texture = texture(source.normalTexture, as_data),
          .occlusion_texture = texture(source.occlusionTexture, as_data),
          .emissive_texture = texture(source.emissiveTexture, as_color)};
}

template <class Info>
std::optional<Texture> Materials::texture(const Info& info, bool srgb) {
  if (info.index < 0) return std::nullopt;
  const tinygltf::Texture& source = at(model_.textures, info.index);
  if (source.source < 0) refuse("textures[{}] has no PNG or JPEG source", info.index);

  Texture result{.image = image(source.source, srgb), .sampler = sampler(source.sampler)};
  int uv_set = info.texCoord;
  if (const auto found = info.extensions.find("KHR_texture_transform");
      found != info.extensions.end()) {
    const tinygltf::Value& extension = found->second;
    result.uv_transform = uv_transform_of(extension);
    if (extension.Has("texCoord")) uv_set = extension.Get("texCoord").GetNumberAsInt();
  }
  if (uv_set > 1) refuse("a material reads TEXCOORD_{}, and only 0 and 1 are supported", uv_set);
  result.uv_set = uv_set == 0 ? UvSet::first : UvSet::second;
  return result;
}

std::uint32_t Materials::image(int source, bool srgb) {
  const auto [entry, is_new] =
      images_.try_emplace({source, srgb}, static_cast<std::uint32_t>(scene_.images.size()));
  if (is_new) {
    const tinygltf::Image& stored = at(model_.images, source);
    const auto bytes =
        stored.bufferView < 0 ? std::span(stored.image) : view_bytes(model_, stored.bufferView);
    scene_.images.push_back(decode(bytes, stored.name, texels_));
    scene_.images.back().srgb = srgb;
  }
  return entry->second;
}

std::uint32_t Materials::sampler(int source) {
  Sampler wanted;
  if (source >= 0) {
    const tinygltf::Sampler& stored = at(model_.samplers, source);
    const auto [minify, mipmap] = filters_of(stored.minFilter);
    wanted = {filters_of(stored.magFilter).first, minify, mipmap, wrap_of(stored.wrapS),
              wrap_of(stored.wrapT)};
  }
  // Equal samplers are merged, because a device allows only a few thousand.
  std::vector<Sampler>& samplers = scene_.samplers;
  auto found = std::find(samplers.begin(), samplers.end(), wanted);
  if (found == samplers.end()) found = samplers.insert(found, wanted);
  return static_cast<std::uint32_t>(found - samplers.begin());
}

}  // namespace ferry::tool::scene::gltf
