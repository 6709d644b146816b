#include "scene/gltf/materials.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>

#include <fmt/format.h>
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

/// The emissive factor, times KHR_materials_emissive_strength.
glm::vec3 emission_of(const tinygltf::Material& source, int material) {
  const std::vector<double>& factor = source.emissiveFactor;
  double strength = 1;
  const auto found = source.extensions.find("KHR_materials_emissive_strength");
  if (found != source.extensions.end() && found->second.Has("emissiveStrength")) {
    strength = found->second.Get("emissiveStrength").GetNumberAsDouble();
  }
  if (strength < 0 || strength > longest_reach) {
    refuse("materials[{}] has an emissiveStrength of {}, which must be from 0 to {:g}", material,
           strength, longest_reach);
  }
  return glm::dvec3(factor[0], factor[1], factor[2]) * strength;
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

/// A texture may lack a source, and the material then does without it.
template <class Info>
bool has_image(const tinygltf::Model& model, const Info& info) {
  return info.index >= 0 && at(model.textures, info.index).source >= 0;
}

/// Null if the texture has none.
template <class Info>
const tinygltf::Value* transform_of(const Info& info) {
  const auto found = info.extensions.find("KHR_texture_transform");
  return found == info.extensions.end() ? nullptr : &found->second;
}

template <class Info>
int uv_set_of(const Info& info) {
  const tinygltf::Value* transform = transform_of(info);
  const bool overridden = transform != nullptr && transform->Has("texCoord");
  return overridden ? transform->Get("texCoord").GetNumberAsInt() : info.texCoord;
}

}  // namespace

UvSources uv_sources_of(const tinygltf::Model& model, int material) {
  if (material < 0) return {0, 1};
  const tinygltf::Material& source = at(model.materials, material);
  std::set<int> used;
  const auto add = [&](const auto& info) {
    if (has_image(model, info)) used.insert(uv_set_of(info));
  };
  add(source.pbrMetallicRoughness.baseColorTexture);
  add(source.pbrMetallicRoughness.metallicRoughnessTexture);
  add(source.normalTexture);
  add(source.occlusionTexture);
  add(source.emissiveTexture);
  if (used.size() > 2) {
    refuse("materials[{}] reads TEXCOORD_{}, and the limit is two sets", material,
           fmt::join(used, ", TEXCOORD_"));
  }
  // Spare places take the usual sets, so that most materials agree and can share vertices.
  for (int usual = 0; used.size() < 2; ++usual) used.insert(usual);
  return {*used.begin(), *used.rbegin()};
}

std::uint32_t Materials::index_of(int material) {
  const auto [entry, is_new] =
      materials_.try_emplace(material, static_cast<std::uint32_t>(scene_.materials.size()));
  if (is_new) {
    scene_.materials.push_back(material < 0 ? Material{} : convert(material));
  }
  return entry->second;
}

Material Materials::convert(int material) {
  const tinygltf::Material& source = at(model_.materials, material);
  const UvSources uvs = uv_sources_of(model_, material);
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  const std::vector<double>& color = pbr.baseColorFactor;
  return {.base_color = {color[0], color[1], color[2], color[3]},
          .emissive = emission_of(source, material),
          .metallic = static_cast<float>(pbr.metallicFactor),
          .roughness = static_cast<float>(pbr.roughnessFactor),
          .normal_scale = static_cast<float>(source.normalTexture.scale),
          .occlusion_strength = static_cast<float>(source.occlusionTexture.strength),
          .alpha_cutoff = static_cast<float>(source.alphaCutoff),
          .alpha_mode = alpha_mode_of(source.alphaMode),
          .double_sided = source.doubleSided,
          .unlit = source.extensions.contains("KHR_materials_unlit"),
          .base_color_texture = texture(pbr.baseColorTexture, as_color, uvs),
          .metallic_roughness_texture = texture(pbr.metallicRoughnessTexture, as_data, uvs),
          .normal_texture = texture(source.normalTexture, as_data, uvs),
          .occlusion_texture = texture(source.occlusionTexture, as_data, uvs),
          .emissive_texture = texture(source.emissiveTexture, as_color, uvs)};
}

template <class Info>
std::optional<Texture> Materials::texture(const Info& info, bool srgb, UvSources uvs) {
  if (!has_image(model_, info)) return std::nullopt;
  const tinygltf::Texture& source = at(model_.textures, info.index);
  const tinygltf::Value* transform = transform_of(info);
  return Texture{.image = image(source.source, srgb),
                 .sampler = sampler(source.sampler),
                 .uv_set = uv_set_of(info) == uvs.first ? UvSet::first : UvSet::second,
                 .uv_transform = transform != nullptr ? uv_transform_of(*transform) : glm::mat3(1)};
}

std::uint32_t Materials::image(int source, bool srgb) {
  const auto [entry, is_new] =
      images_.try_emplace({source, srgb}, static_cast<std::uint32_t>(scene_.images.size()));
  if (is_new) {
    const tinygltf::Image& stored = at(model_.images, source);
    const std::string owner = fmt::format("images[{}]", source);
    const Bytes file = stored.uri.empty() ? Bytes() : files_.read_uri(stored.uri, owner);
    const auto bytes = stored.uri.empty() ? view_bytes(model_, stored.bufferView) : std::span(file);
    scene_.images.push_back(decode(bytes, describe(owner, stored.uri), texels_));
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
