// Chooses routes. It is a pure function, so it can be asked about any device without having one.
#pragma once

#include <ferry/error.hpp>
#include <ferry/plan/route.hpp>
#include <ferry/shader/interface.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ferry {

/// What a device allows of one kind of buffer.
struct BufferLimits {
  /// Of a binding's offset, in bytes.
  std::uint32_t alignment = 256;
  /// Bytes in one binding.
  std::uint32_t max_range = 0;
  /// Descriptors with dynamic offsets in one pipeline layout.
  std::uint32_t max_dynamic = 0;
  /// Descriptors that one stage can reach.
  std::uint32_t max_per_stage = 0;
};

/// What a device allows of inline uniform blocks. All are 0 unless the feature is enabled.
struct InlineLimits {
  /// A block's size is rounded up to this. Vulkan asks only for 4, but SwiftShader then misaligns
  /// the descriptors that follow the block.
  static constexpr std::uint32_t granularity = 16;

  std::uint32_t max_block_bytes = 0;
  std::uint32_t max_per_stage = 0;
  /// These two count all the blocks of a pipeline layout.
  std::uint32_t max_blocks = 0;
  std::uint32_t max_total_bytes = 0;
};

/// What a device allows. The defaults are the least that Vulkan 1.1 guarantees.
struct Limits {
  BufferLimits uniform{.max_range = 16384, .max_dynamic = 8, .max_per_stage = 12};
  BufferLimits storage{.max_range = 1U << 27, .max_dynamic = 4, .max_per_stage = 4};
  InlineLimits inline_blocks = {};
  /// Descriptors in a pushed set; 0 unless the extension is enabled.
  std::uint32_t max_push_descriptors = 0;
  std::uint32_t max_push_bytes = 128;
  std::uint32_t max_sets = 4;
  /// Locations between the vertex and the fragment stage, beside the built-in variables.
  std::uint32_t varying_locations = 14;
  /// Routes that the graphics API has no mechanism for.
  std::vector<Route> absent_routes = {};
  /// Whether the batch route's records take a dynamic uniform buffer, not a storage buffer.
  /// There is then no material table.
  bool records_are_uniform = false;
  /// Whether each stage that reads a record needs a material table's links, and not only the vertex
  /// stage.
  bool every_stage_reads_links = false;
};

/// One block that needs a route.
struct RouteRequest {
  Slot slot;
  Frequency frequency = Frequency::per_draw;
  Route route = Route::automatic;
  /// Why the shaders, or the way they are drawn, rule that route out; nothing if they don't.
  std::optional<std::string> push_obstacle = {};
  std::optional<std::string> batch_obstacle = {};
  /// Routes that it must not take.
  std::vector<Route> forbidden = {};
  /// Whether a program that is DrawnBy::host has it.
  bool is_drawn_by_host = false;
};

struct RouteChoice {
  /// Never `automatic`.
  Route route = Route::uniform;
  /// Why this route, and why not each that would have come before it.
  std::string reason;
  /// On the batch route: whether it is in the material table, and not in each draw's record.
  bool in_table = false;
};

/// Chooses a route for each request, in the requests' order. `all` holds the requested blocks and
/// every other resource of the family, since they share the device's budgets.
///
/// Forced routes are served first, then blocks that change most often. Each takes the first route
/// that can serve it:
/// - per draw: batch, push, push-descriptor if its set has resources of the host's, then dynamic;
/// - per material: batch if a per-draw block took it and there is room for a material table; inline
///   if no block of another frequency is in its set; then dynamic and uniform, on both of which a
///   material has a slot in a shared buffer;
/// - per frame: uniform.
///
/// In two cases dynamic comes before push and inline: for a per-draw block that only compute
/// shaders read, and for the blocks of a DrawnBy::host program that has both per-draw and
/// per-material ones.
///
/// When those are used up, any other route will do. Fails with route_unavailable if a forced route
/// can't serve, and with limit_exceeded if no route can.
Result<std::vector<RouteChoice>> plan_routes(const Limits& limits, const Interface& all,
                                             std::span<const RouteRequest> requests);

/// What became of one declared block.
struct BlockRoute {
  /// The name that it was declared by; else the shader's, or "SET.BINDING" in stripped SPIR-V.
  std::string name;
  Slot slot;
  Route route = Route::uniform;
  std::string reason;
};

}  // namespace ferry
