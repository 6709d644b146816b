// What a row is given and what it tells of itself, on any API.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "bench/workload.hpp"

namespace ferry::tool::bench {

/// The width and the height of every picture.
inline constexpr std::uint32_t picture_side = 2048;

/// On Vulkan each row keeps its data this many times, and is told that the previous frame may be
/// unfinished.
inline constexpr std::uint32_t frames_in_flight = 2;

struct FrameData {
  std::int64_t number;
  Camera camera;
  std::span<const Object> objects;
  std::span<const std::uint32_t> mesh_of;
  std::span<const Mesh> meshes;
  /// To be made before the draws. Object i is drawn with material i, if the workload has any.
  std::span<const Edit> edits = {};

  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(objects.size()); }
  [[nodiscard]] const Mesh& mesh(std::uint32_t object) const { return meshes[mesh_of[object]]; }
  [[nodiscard]] std::size_t slot() const {
    return static_cast<std::size_t>(number % frames_in_flight);
  }
};

/// Where the objects, or the materials if there are any, are when the GPU reads them.
enum class Place { host, device, mixed, command_buffer, descriptor_sets };

/// What it took to get from nothing to materials that are ready to draw, pipelines and textures
/// aside.
struct Creation {
  double ms = 0;
  /// Calls of vkAllocateMemory; what a driver allocates for descriptor pools can't be seen.
  std::uint64_t allocations = 0;
};

class RowFacts {
 public:
  virtual ~RowFacts() = default;

  [[nodiscard]] virtual Place place() const = 0;
  /// False for a row that submits nothing, and so has no picture.
  [[nodiscard]] virtual bool draws() const { return true; }
  /// The route that ferry's planner chose; empty if there was no choice.
  [[nodiscard]] virtual std::string chosen_route() const { return {}; }
  /// Empty if the row has no materials.
  [[nodiscard]] virtual std::optional<Creation> creation() const { return {}; }
};

}  // namespace ferry::tool::bench
