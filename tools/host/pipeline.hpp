// Pipelines that a program creates from the fixed-function state of tools/gpu. These throw Failure.
#pragma once

#include <ferry/vulkan/program.hpp>

#include "gpu/pipeline.hpp"
#include "host/failure.hpp"

namespace ferry::tool::host {

/// `options` needs no stages and no layout.
inline gpu::Owned<VkPipeline> make_pipeline(const gpu::Device& device, const gpu::Target& target,
                                            const vk::Program& program,
                                            gpu::PipelineOptions options = {}) {
  options.create = [&](const VkGraphicsPipelineCreateInfo& info) {
    return value_or_throw(program.create_graphics_pipeline(info));
  };
  return gpu::make_pipeline(device, target, options);
}

inline gpu::Owned<VkPipeline> make_compute_pipeline(const gpu::Device& device,
                                                    const vk::Program& program) {
  return {device.handle(), value_or_throw(program.create_compute_pipeline()), vkDestroyPipeline};
}

}  // namespace ferry::tool::host
