#pragma once

#include <ferry/webgpu.hpp>

#include <memory>
#include <span>

#include "galaxy.hpp"

/// What an engine has before it meets ferry.
struct Host {
  ferry::webgpu::DeviceInfo device;
  WGPUTextureFormat target_format;
  WGPUTextureView flare;
  WGPUSampler sampler;
};

class Renderer {
 public:
  /// `route` is how each Object reaches the shader. It changes nothing else.
  static ferry::Result<Renderer> create(const Host& host, ferry::Route route);

  /// Submit what this records before the next call.
  ferry::Result<ferry::RecordCounts> draw(WGPURenderPassEncoder encoder, const Camera& camera,
                                          std::span<const Object> objects);

  /// The route that the objects take, and why.
  [[nodiscard]] const ferry::BlockRoute& route() const { return program_.routes().back(); }

 private:
  Renderer(const Host& host, ferry::webgpu::Context context, ferry::webgpu::Program program,
           WGPURenderPipeline pipeline);

  Host host_;
  ferry::webgpu::Context context_;
  ferry::webgpu::Program program_;
  std::shared_ptr<WGPURenderPipelineImpl> pipeline_;
  ferry::FrameNumber frame_ = 0;
};
