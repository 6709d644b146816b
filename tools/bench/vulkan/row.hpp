#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>

#include "bench/frame.hpp"

namespace ferry::tool::bench {

/// What a row is given to draw.
struct Frame : FrameData {
  /// Null for a row that does not draw.
  VkCommandBuffer cmd;
};

struct Work {
  std::uint64_t draw_calls = 0;
  /// To buffers: objects, indices and indirect commands.
  std::uint64_t bytes_written = 0;

  Work& operator+=(const Work& other) {
    draw_calls += other.draw_calls;
    bytes_written += other.bytes_written;
    return *this;
  }
};

/// One way to get the objects to the shader. Both calls are timed.
class Row : public RowFacts {
 public:
  /// Called once a frame with all of it, before any render pass.
  virtual void prepare(const Frame& /*frame*/) {}
  /// Writes the data of the frame, or of one thread's share, and records its draws inside the
  /// render pass, with the geometry bound. It is called for each pass. The frame comes by value, so
  /// that the loops need not reload it after each call.
  virtual Work record(Frame frame) = 0;
};

}  // namespace ferry::tool::bench
