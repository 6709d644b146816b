// The row hand/sdl: the same scene through SDL3's GPU API, in its documented per-object loop.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "bench/turns.hpp"
#include "host/exits.hpp"

namespace ferry::tool::bench::sdl {

/// Empty for a workload whose point SDL's loop would miss.
inline std::optional<Candidate> candidate_for(const Workload& workload) {
  const bool drawn = workload.kind == Kind::objects || workload.kind == Kind::lit ||
                     workload.kind == Kind::textured;
  if (!drawn || workload.secondaries || workload.spare_program || workload.shadow_passes != 0)
    return std::nullopt;
  // SDL binds a set with dynamic offsets for each stage. It takes further sets for each change of
  // textures or pipeline, and keeps them with each of its command buffers.
  LiveSets sets{.passing = 2};
  if (workload.textures != 0) sets.kept = workload.pipelines > 1 ? 6 : 3;
  return Candidate{.name = {"hand", "sdl"}, .live_sets = sets, .in_matrix = true};
}

class Device;

/// Loads SDL and makes its device when a row first needs them, so that the program starts without.
class Rival {
 public:
  /// SDL must choose the device of that name.
  explicit Rival(std::string device_name) : device_name_(std::move(device_name)) {}

  /// Both the rival and `workload` must outlive the result.
  Contender contender(const Workload& workload, std::uint32_t threads) {
    return {{"hand", "sdl"},
            "SDL3's GPU API: uniforms pushed and draw per object; the GPU's time is the wait for "
            "its fence",
            [this, &workload, threads] {
              if (threads != 1) throw Unavailable("SDL has no secondary command buffers");
              return make_player(workload);
            }};
  }

 private:
  /// Throws Unavailable if SDL was not built in, can't be loaded or has no such device.
  std::unique_ptr<Player> make_player(const Workload& workload);

  std::string device_name_;
  std::shared_ptr<Device> device_;
};

}  // namespace ferry::tool::bench::sdl
