// What a row is given and what it tells of itself, on any API.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>

#include "bench/repacked.hpp"
#include "bench/workload.hpp"

namespace ferry::tool::bench {

/// The width and the height of every picture.
inline constexpr std::uint32_t picture_side = 2048;
/// The same of every shadow map.
inline constexpr std::uint32_t shadow_map_side = 1024;

/// On Vulkan each row keeps its data this many times, and is told that the previous frame may be
/// unfinished.
inline constexpr std::uint32_t frames_in_flight = 2;

/// The struct in which a row takes its objects: Object, LooseObject, PackedObject or Job.
enum class Form { object, loose, packed, job };

/// The joint matrices of one object, or of several.
using Joints = std::span<const glm::mat4>;

/// A frame, one of its passes, or one thread's share of it.
struct FrameData {
  std::int64_t number;
  Camera camera;
  std::span<const Object> objects;
  std::span<const std::uint32_t> mesh_of;
  std::span<const Mesh> meshes;
  /// To be made before the draws. Object i is drawn with material i, if the workload has any.
  std::span<const Edit> edits = {};
  /// For Kind::sparse: the objects that differ from the frame before, or at first from those at
  /// rest, each once and in no order; and their values, which are in `objects` too.
  std::span<const std::uint32_t> changed = {};
  std::span<const Object> changes = {};
  /// These four are the workload's.
  std::span<const Skeleton> skeletons = {};
  std::span<const std::uint32_t> material_of = {};
  std::span<const std::uint32_t> pipeline_of = {};
  bool buffer_per_mesh = false;
  const Lighting* lighting = nullptr;
  /// What each shadow pass has in place of `lighting`.
  std::span<const Lighting> shadow_views = {};
  /// Those of all objects, in a share too.
  Joints joints = {};
  /// Each is empty unless it is the row's form.
  std::span<const LooseObject> loose = {};
  std::span<const PackedObject> packed = {};
  std::span<const Job> jobs = {};
  /// How many of the frame's objects come before this share.
  std::uint32_t first = 0;
  /// The shadow passes come first, and then the colour pass.
  std::uint32_t pass = 0;

  template <class T>
  [[nodiscard]] std::span<const T> as() const {
    return std::get<std::span<const T>>(std::tuple(objects, loose, packed, jobs));
  }

  [[nodiscard]] FrameData in_pass(std::uint32_t number_of_pass) const {
    FrameData part = *this;
    part.pass = number_of_pass;
    if (part.depth_only()) part.lighting = &shadow_views[part.pass];
    return part;
  }
  /// Whether this is a shadow pass, whose pipeline comes after the workload's and has no material.
  [[nodiscard]] bool depth_only() const { return pass < shadow_views.size(); }

  /// One of `shares` runs of the objects, of nearly equal length.
  [[nodiscard]] FrameData share(std::size_t index, std::size_t shares) const {
    const std::size_t start = index * objects.size() / shares;
    const std::size_t length = (index + 1) * objects.size() / shares - start;
    FrameData part = *this;
    const auto cut = [&](auto&... all) {
      ((all = all.empty() ? all : all.subspan(start, length)), ...);
    };
    cut(part.objects, part.mesh_of, part.material_of, part.pipeline_of, part.loose, part.packed,
        part.skeletons);
    part.first = static_cast<std::uint32_t>(start);
    return part;
  }

  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(objects.size()); }
  [[nodiscard]] const Mesh& mesh(std::uint32_t object) const { return meshes[mesh_of[object]]; }
  [[nodiscard]] Joints joints_of(std::uint32_t object) const {
    return joints.subspan(skeletons[object].first, skeletons[object].count);
  }
  [[nodiscard]] std::uint32_t buffer_of(std::uint32_t object) const {
    return buffer_per_mesh ? mesh_of[object] : 0;
  }
  /// The end of the objects from `start` on that share a mesh and a material, and so a pipeline.
  [[nodiscard]] std::uint32_t end_of_instances(std::uint32_t start) const {
    std::uint32_t end = start + 1;
    while (end < count() && mesh_of[end] == mesh_of[start] &&
           material_of[end] == material_of[start])
      ++end;
    return end;
  }
  [[nodiscard]] std::size_t slot() const {
    return static_cast<std::size_t>(number % frames_in_flight);
  }
};

/// The loop of every row that may change state. It calls `use(pipeline)` and `bind(vertex_buffer)`
/// where an object needs others than the one before, and then `draw(index)`. The first pipeline and
/// the first vertex buffer are bound already. A `draw` that takes several objects returns the index
/// after its last. `Switches` is Workload::switches(), so a scene without changes pays nothing.
template <bool Switches, class Use, class Bind, class Draw>
inline void walk(const FrameData& frame, Use use, Bind bind, Draw draw) {
  [[maybe_unused]] std::uint32_t pipeline = 0;
  [[maybe_unused]] std::uint32_t buffer = 0;
  for (std::uint32_t index = 0; index < frame.count();) {
    if constexpr (Switches) {
      if (frame.pipeline_of[index] != pipeline) use(pipeline = frame.pipeline_of[index]);
      if (frame.buffer_of(index) != buffer) bind(buffer = frame.buffer_of(index));
    }
    if constexpr (std::is_void_v<decltype(draw(index))>) {
      draw(index++);
    } else {
      index = draw(index);
    }
  }
}

/// Where the objects, or the materials if there are any, are when the GPU reads them.
enum class Place { host, device, mixed, command_buffer, descriptor_sets, unknown };

/// What it took to get from nothing to materials that are ready to draw, pipelines and textures
/// aside.
struct Creation {
  double ms = 0;
  /// Calls of vkAllocateMemory; what a driver allocates for descriptor pools can't be seen.
  /// On WebGPU it counts buffers.
  std::uint64_t allocations = 0;
};

/// What ferry's context holds of the device's.
struct Held {
  std::uint64_t bytes = 0;
  std::uint64_t pages = 0;
  std::uint64_t descriptor_sets = 0;
};

/// What a row tells of itself.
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
  /// Empty unless the row is ferry's, on Vulkan.
  [[nodiscard]] virtual std::optional<Held> held() const { return {}; }
  [[nodiscard]] virtual Form form() const { return Form::object; }
};

}  // namespace ferry::tool::bench
