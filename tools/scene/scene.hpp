// A scene as any graphics API would want it: flat arrays, with every index already checked.
// The conventions are glTF's: +Y is up, front faces wind counter-clockwise, colours are linear.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "scene/geometry.hpp"
#include "scene/motion.hpp"

namespace ferry::tool::scene {

/// Always a list: strips, fans and loops are unrolled.
enum class Topology : std::uint8_t { triangles, lines, points };

/// A range of Scene::indices, never empty. Each index counts from `first_vertex`.
struct Primitive {
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::uint32_t first_vertex = 0;
  Topology topology = Topology::triangles;
  Bounds bounds;  ///< Leaves out triangles without area, so it may be empty.
  /// The sum of the triangles' front normals, each as long as its area. Zero for a closed surface.
  glm::dvec3 facing{0};
  glm::dvec3 area{0};  ///< The same sum without signs: the area as seen along each axis.
};

struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool srgb = false;               ///< Colours are sRGB-encoded; other data is linear.
  std::vector<std::uint8_t> rgba;  ///< Top row first.
};

enum class Filter : std::uint8_t { nearest, linear };
enum class Wrap : std::uint8_t { repeat, mirror, clamp };

struct Sampler {
  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  std::optional<Filter> mipmap = Filter::linear;  ///< Without one, only the full image is read.
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;

  bool operator==(const Sampler&) const = default;
};

enum class UvSet : std::uint8_t { first, second };

struct Texture {
  std::uint32_t image = 0;
  std::uint32_t sampler = 0;
  UvSet uv_set = UvSet::first;
  glm::mat3 uv_transform{1};
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// glTF's metallic-roughness material, with its defaults.
struct Material {
  glm::vec4 base_color{1};
  glm::vec3 emissive{0};
  float metallic = 1;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float alpha_cutoff = 0.5F;
  AlphaMode alpha_mode = AlphaMode::opaque;
  bool double_sided = false;
  bool unlit = false;
  std::optional<Texture> base_color_texture;
  std::optional<Texture> metallic_roughness_texture;
  std::optional<Texture> normal_texture;
  std::optional<Texture> occlusion_texture;
  std::optional<Texture> emissive_texture;
};

/// One primitive at one place in the world.
struct Object {
  glm::mat4 transform{1};
  std::uint32_t primitive = 0;
  std::uint32_t material = 0;
  /// In Motion::deformations, if the animation bends it. Its primitive then shows it at rest.
  std::optional<std::uint32_t> deformation;

  /// Whether the transform turns the object inside out, so that its front faces wind clockwise.
  [[nodiscard]] bool mirrored() const;
  /// Takes a front normal that is as long as its face's area to the same in the world.
  [[nodiscard]] glm::dmat3 area_transform() const;
  /// Takes normals to the world, up to their length. It is defined for flattened objects too.
  [[nodiscard]] glm::mat3 normal_transform() const;
  /// Whether nothing is left to see of geometry within `own`, as when a scale of zero hides it.
  [[nodiscard]] bool collapses(const Bounds& own, Topology topology) const;
};

/// One distant light and the surroundings. The defaults are a neutral studio.
struct Lighting {
  glm::vec3 to_sun{-0.4F, 0.7F, 0.6F};  ///< Of any length.
  glm::vec3 sun{2.1F, 2.05F, 1.95F};
  glm::vec3 zenith{0.42F, 0.46F, 0.54F};
  glm::vec3 horizon{0.62F, 0.62F, 0.62F};
  glm::vec3 ground{0.16F, 0.15F, 0.14F};
  glm::vec3 backdrop{0.030F, 0.034F, 0.045F};  ///< What shows where nothing is drawn.
  float haze_distance = 0;  ///< How far off things have faded into the backdrop; zero for never.
};

enum class LightKind : std::uint8_t { directional, local };

/// A light of KHR_lights_punctual. A point light is a spot whose cone holds every direction.
struct Light {
  LightKind kind = LightKind::local;
  glm::vec3 position{0};
  glm::vec3 direction{0, 0, -1};  ///< In which it shines.
  glm::vec3 color{0};             ///< Times its intensity and the exposure.
  float inverse_range = 0;
  /// Take the cosine of the angle from `direction` to 0 at the outer cone, and 1 at the inner.
  float cone_scale = 0;
  float cone_offset = 1;

  bool operator==(const Light&) const = default;
};

/// A light that takes its position and direction from a node.
struct Lamp {
  std::uint32_t node = 0;
  Light light;
};

/// A camera of the file's. It stands at a node, and looks along that node's -Z.
struct Lens {
  std::uint32_t node = 0;
  bool orthographic = false;
  /// Half of what it must show, at a distance of 1 unless it is orthographic. The width may be 0.
  glm::vec2 half_size{0};
  float nearest = 0;
  float farthest = 0;  ///< May be infinite.
};

struct Viewpoint {
  glm::vec3 eye{0};
  glm::vec3 target{0};
  float vertical_fov = 0;  ///< In radians.
};

struct Scene {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<Primitive> primitives;
  std::vector<Image> images;
  std::vector<Sampler> samplers;
  std::vector<Material> materials;
  std::vector<Object> objects;  ///< At rest; a Pose has them as they move.
  Bounds bounds;                ///< Around all objects, throughout the animation.
  Lighting lighting;
  std::optional<std::uint32_t> sun_node;  ///< If there is one, the sun shines along its -Z.
  std::vector<Lamp> lamps;                ///< They cast no shadows.
  std::optional<Lens> lens;
  Motion motion;
  std::optional<Viewpoint> viewpoint;  ///< Without one, the camera frames `bounds`.

  /// Appends a primitive whose vertices are already in place, and returns its index.
  std::uint32_t add_primitive(Topology topology, std::uint32_t first_vertex,
                              const std::vector<std::uint32_t>& primitive_indices);
  /// Appends an object, whose primitive must have bounds, and grows `bounds` around it.
  void add_object(const Object& object);
};

}  // namespace ferry::tool::scene
