#pragma once

#include <ferry/webgpu.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "galaxy.hpp"
#include "host.hpp"

class Renderer {
 public:
  /// `route` is how each Object reaches the shader. It changes nothing else.
  static ferry::Result<Renderer> create(const Host& host, ferry::Route route,
                                        std::span<const Star> backdrop);

  /// Comes first in each frame, outside a pass. Submit the frame before the next call.
  ferry::Result<void> begin_frame(WGPUCommandEncoder encoder);
  /// Draws `stars`, and then the backdrop.
  ferry::Result<ferry::RecordCounts> draw(WGPURenderPassEncoder encoder, const Camera& camera,
                                          std::span<const Star> stars);

  /// The route that the objects take, and why.
  [[nodiscard]] const ferry::BlockRoute& route() const { return program_.routes().back(); }

 private:
  Renderer(const Host& host, ferry::webgpu::Context context, ferry::webgpu::Program program,
           WGPURenderPipeline pipeline);
  ferry::Result<void> load(std::span<const Star> backdrop);

  Host host_;
  ferry::webgpu::Context context_;
  ferry::webgpu::Program program_;
  std::shared_ptr<WGPURenderPipelineImpl> pipeline_;
  /// One for each Kind.
  std::vector<ferry::webgpu::Material> materials_;
  std::optional<ferry::DrawList> backdrop_;
  std::optional<ferry::webgpu::Frame> frame_;
  ferry::FrameNumber frames_begun_ = 0;
};
