// The host's part of a program: ferry gives the layout and the SPIR-V, and the rest is ordinary.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include <ferry/vulkan/program.hpp>

#include "gpu/target.hpp"
#include "render/passes.hpp"

namespace ferry::tool::render {

/// One program's pipelines for one target, each made when it is first asked for.
class Pipelines {
 public:
  Pipelines(const gpu::Device& device, const gpu::Target& target, vk::Program program,
            std::vector<Attribute> attributes)
      : device_(device),
        target_(target),
        program_(std::move(program)),
        attributes_(std::move(attributes)) {}

  [[nodiscard]] const vk::Program& program() const { return program_; }
  VkPipeline get(const scene::PipelineState& state);
  /// Destroys the pipelines of the program before.
  void use(vk::Program program) {
    made_.clear();
    program_ = std::move(program);
  }

 private:
  [[nodiscard]] gpu::Owned<VkPipeline> make(const scene::PipelineState& state) const;

  const gpu::Device& device_;
  const gpu::Target& target_;
  vk::Program program_;
  std::vector<Attribute> attributes_;
  std::map<scene::PipelineState, gpu::Owned<VkPipeline>> made_;
};

}  // namespace ferry::tool::render
