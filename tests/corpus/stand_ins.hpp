// A device, textures and vertices for shaders that come without their application.
#pragma once

#include <ferry/vulkan/context.hpp>

#include <map>
#include <stdexcept>

#include "gpu/buffer.hpp"
#include "gpu/pipeline.hpp"

namespace ferry::test {

namespace gpu = tool::gpu;

/// Says why a pair of shaders can't be drawn here, even as it was written.
struct Undrawable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Triangles with a made-up value for each input of a vertex shader.
struct Geometry {
  static constexpr std::uint32_t vertices = 12;

  gpu::Buffer buffer;
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

class StandIns {
 public:
  StandIns();

  [[nodiscard]] const gpu::Device& device() const { return device_; }
  [[nodiscard]] vk::Context adopt() const;
  /// What the validation layer has said since the last call, but for remarks on outputs that
  /// nothing consumes: there is one attachment, whatever a shader writes.
  [[nodiscard]] std::string complaints() const;

  [[nodiscard]] bool has_nonuniform_textures() const {
    return indexing_.shaderSampledImageArrayNonUniformIndexing == VK_TRUE;
  }

  /// These throw Undrawable.
  void require_features_for(const Shader& shader) const;
  [[nodiscard]] Geometry geometry_for(const Shader& vertex) const;
  /// For a texture or a sampler. Each level, layer and `variant` of a texture has other colours.
  [[nodiscard]] vk::HostObject object_for(std::span<const Shader> stages, const Resource& resource,
                                          std::uint32_t variant);

 private:
  struct Texture {
    gpu::Device::Allocation memory;
    gpu::Owned<VkImage> image;
    gpu::Owned<VkImageView> view;
  };

  gpu::DeviceOptions device_options();
  [[nodiscard]] Texture make_texture(VkImageViewType type, std::uint32_t seed) const;

  // The device is created with these, so they come first.
  std::shared_ptr<gpu::ValidationLog> log_ = std::make_shared<gpu::ValidationLog>();
  VkPhysicalDeviceDescriptorIndexingFeatures indexing_{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES};
  VkPhysicalDeviceMultiviewFeatures multiview_{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES};
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote_{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES};
  gpu::Device device_;
  gpu::Owned<VkSampler> sampler_;
  gpu::Owned<VkSampler> first_level_sampler_;
  std::map<std::pair<VkImageViewType, std::uint32_t>, Texture> textures_;
};

}  // namespace ferry::test
