#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>

#include "bench/frame.hpp"

namespace ferry::tool::bench {

/// What a row is given to draw.
struct Frame : FrameData {
  /// Inside the render pass, with the geometry bound. Null for a row that does not draw.
  VkCommandBuffer cmd;
};

/// One way to get the objects to the shader.
class Row : public RowFacts {
 public:
  /// Writes the frame's data and records its draws. Returns the number of draw commands.
  /// The frame comes by value, so that the loops need not reload it after each call.
  virtual std::uint64_t record(Frame frame) = 0;
};

}  // namespace ferry::tool::bench
