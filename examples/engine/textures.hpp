// The engine's textures, by name. This is plain Vulkan, with nothing of ferry.
#pragma once

#include "../renderer/engine.hpp"

#include <map>
#include <string>

class Textures {
 public:
  explicit Textures(Engine& engine);
  Textures(const Textures&) = delete;
  Textures& operator=(const Textures&) = delete;
  ~Textures();

  /// Uploads a square of RGBA texels under a new name, and waits for that.
  VkImageView add(const std::string& name, std::uint32_t side, const std::uint8_t* texels);
  /// Null if there is none of that name.
  [[nodiscard]] VkImageView find(const std::string& name) const;
  [[nodiscard]] VkSampler sampler() const { return sampler_; }

 private:
  struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VmaAllocation memory = nullptr;
    VkImageView view = VK_NULL_HANDLE;
  };

  void upload(VkImage image, VkExtent3D extent, const std::uint8_t* texels);

  Engine& engine_;
  VkSampler sampler_ = VK_NULL_HANDLE;
  std::multimap<std::string, Image> images_;
};
