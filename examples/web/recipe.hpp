#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "galaxy.hpp"
#include "host.hpp"

/// The same picture as tutorials draw it: one uniform buffer with a slot for each value, and a
/// dynamic offset and a draw call for each object. Only the slots that change are written.
class Recipe {
 public:
  Recipe(const Host& host, std::span<const Star> backdrop);

  struct Counts {
    std::uint64_t draws = 0;
    std::uint64_t binds = 0;
  };
  /// Draws `stars`, and then the backdrop.
  Counts draw(WGPURenderPassEncoder pass, const Camera& camera, std::span<const Star> stars);

 private:
  void make_room(std::size_t stars);

  Host host_;
  std::vector<Star> backdrop_;
  std::shared_ptr<WGPUQueueImpl> queue_;
  /// Group 0 has the camera and the look, and group 1 the object.
  std::array<std::shared_ptr<WGPUBindGroupLayoutImpl>, 2> layouts_;
  std::array<std::shared_ptr<WGPUBindGroupImpl>, 2> groups_;
  std::shared_ptr<WGPURenderPipelineImpl> pipeline_;
  std::shared_ptr<WGPUBufferImpl> buffer_;
  /// What the buffer holds: the looks, the backdrop, the camera and the stars.
  std::vector<std::byte> slots_;
};
