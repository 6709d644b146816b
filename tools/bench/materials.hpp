// The data of the `materials` workload.
#pragma once

#include <glm/vec4.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

namespace ferry::tool::bench {

/// A material's block. It has the layout of std140, so a baseline can memcpy it.
template <std::size_t Layers>
struct Surface {
  std::array<glm::vec4, Layers> layers;
};

/// Each size has a fragment shader, and so a pipeline, of its own.
using AnySurface = std::variant<Surface<4>, Surface<8>, Surface<12>, Surface<16>>;
inline constexpr std::size_t surface_sizes = std::variant_size_v<AnySurface>;
/// The Layers of an alternative of AnySurface.
constexpr std::size_t layers_of_size(std::size_t size) { return 4 * (size + 1); }

inline std::span<const std::byte> bytes_of(const AnySurface& surface) {
  return std::visit([](const auto& sized) { return std::as_bytes(std::span(&sized, 1)); }, surface);
}

/// How many textures all the materials share.
inline constexpr std::uint32_t texture_count = 64;

struct Material {
  AnySurface surface;
  /// Both are less than texture_count.
  std::uint32_t albedo;
  std::uint32_t glow;
};

/// A new value for one material, of the size that it has. It holds from that frame on.
struct Edit {
  std::uint32_t material;
  AnySurface surface;
};

/// Materials lie sorted by size, as a renderer sorts by pipeline. This is the first of `count` that
/// has `size`; for `surface_sizes` it is `count`.
constexpr std::uint32_t first_of_size(std::size_t size, std::uint32_t count) {
  return static_cast<std::uint32_t>(size * count / surface_sizes);
}

std::vector<Material> generate_materials(std::uint32_t count);

/// One material in this many is edited in each frame.
inline constexpr std::uint32_t edit_period = 100;

/// The edits before frame `number`: of other materials than in the frame before, if there are any.
std::vector<Edit> edits_of(std::span<const Material> materials, std::int64_t number);

}  // namespace ferry::tool::bench
