// Draws that last across frames, so that an object which does not change costs nothing.
#pragma once

#include <ferry/resources/draw_list.hpp>
#include <ferry/webgpu/program.hpp>

#include <cstdint>

namespace ferry::webgpu {

using ferry::DrawHandle;
using ferry::DrawList;
using ferry::GpuDrawList;

/// The pipeline of a draw in an order-free list, with the program that it was created from. It
/// holds a reference, and so does the list.
class DrawPipeline : public AnyDrawPipeline {
 public:
  /// An empty one, which no draw can have.
  DrawPipeline() = default;
  DrawPipeline(const Program& program, WGPURenderPipeline pipeline);
};

/// The buffers of a draw in an order-free list. An empty one suits shaders without vertex input. It
/// holds references, and so does the list.
class DrawGeometry : public AnyDrawGeometry {
 public:
  /// These take what the recorder's calls of the same names do.
  DrawGeometry& vertex_buffer(std::uint32_t slot, const Buffer& range);
  DrawGeometry& index_buffer(const Buffer& range, WGPUIndexFormat format);
};

}  // namespace ferry::webgpu
