#pragma once

#include <optional>

#include <ferry/vulkan/context.hpp>

#include "gpu/device.hpp"

namespace ferry::tool::host {

enum class Extensions {
  /// Those that vk::DeviceRequest adds.
  requested,
  /// As for a host that never asks what ferry would like.
  none,
};

/// A device, created as ferry asks its hosts to. It must outlive everything made from it.
class Device {
 public:
  /// `options.extend` is replaced. Throws Failure or std::runtime_error.
  explicit Device(gpu::DeviceOptions options = {}, Extensions extensions = Extensions::requested);

  [[nodiscard]] const gpu::Device& gpu() const { return gpu_; }
  [[nodiscard]] vk::DeviceInfo info() const;
  /// A new context. Throws Failure.
  [[nodiscard]] vk::Context adopt(const vk::Options& options = {}) const;

 private:
  gpu::DeviceOptions with_hook(gpu::DeviceOptions options, Extensions extensions);

  // The hook fills these two while gpu_ is constructed, so they come first.
  std::optional<vk::DeviceRequest> request_;
  vk::Features features_;
  gpu::Device gpu_;
};

}  // namespace ferry::tool::host
