// What happens to a workload from frame to frame. None of it is timed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bench/frame.hpp"

namespace ferry::tool::bench {

/// Writes every object as it is in frame `number`, and returns that frame's camera. Pose, colour
/// and camera all differ visibly from those of the frames just before, so stale data shows.
Camera animate(const Workload& workload, std::int64_t number, std::span<Object> objects);

/// The state of a workload. A copy goes on from the same frame, and gives the same frames.
class Script {
 public:
  /// `workload` must outlive it.
  explicit Script(const Workload& workload) : workload_(&workload), objects_(workload.at_rest) {}

  /// Goes on to frame `number`, the one after the last. The result is valid until the next call.
  /// The objects in `form` are written last, so that a row finds them as a game's update leaves
  /// them.
  FrameData advance(std::int64_t number, Form form);

 private:
  void change_some(std::int64_t number);

  const Workload* workload_;
  std::vector<Object> objects_;
  std::vector<LooseObject> loose_;
  std::vector<PackedObject> packed_;
  std::vector<Job> jobs_;
  std::vector<Edit> edits_;
  std::vector<std::uint32_t> changed_;
  std::vector<Object> changes_;
  std::vector<glm::mat4> joints_;
  Lighting lighting_{};
  std::vector<Lighting> shadow_views_;
};

}  // namespace ferry::tool::bench
