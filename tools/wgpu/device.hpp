// A small WebGPU host on wgpu-native, with no ferry code.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "wgpu/handle.hpp"

namespace ferry::tool::wgpu {

struct DeviceOptions {
  /// Changes the limits to ask for, which start as WebGPU's defaults. It is also given the
  /// adapter's.
  std::function<void(WGPULimits& wanted, const WGPULimits& adapter)> limits = {};
  /// Each is enabled if the adapter has it.
  std::vector<WGPUFeatureName> features = {};
};

/// The fastest adapter's device. Its calls throw std::runtime_error with any error that WebGPU has
/// reported since the last.
class Device {
 public:
  explicit Device(const DeviceOptions& options = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] WGPUDevice handle() const { return device_.get(); }
  [[nodiscard]] WGPUAdapter adapter() const { return adapter_.get(); }
  [[nodiscard]] WGPUQueue queue() const { return queue_.get(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_cpu() const { return is_cpu_; }
  /// Those that it was created with.
  [[nodiscard]] WGPULimits limits() const;

  void check() const;

  [[nodiscard]] Owned<WGPUShaderModule> shader(std::string_view wgsl) const;
  /// Holds `contents`, then zeros. It can be written to as well.
  [[nodiscard]] Owned<WGPUBuffer> buffer(WGPUBufferUsage usage, std::uint64_t size,
                                         std::span<const std::byte> contents = {}) const;
  [[nodiscard]] Owned<WGPUCommandEncoder> encoder() const;
  /// Requires that its passes have ended.
  void submit(WGPUCommandEncoder encoder) const;
  void wait() const;

  /// These two wait for all that was submitted. What they read needs the usage CopySrc.
  [[nodiscard]] std::vector<std::byte> read(WGPUBuffer source, std::uint64_t size) const;
  /// Its first mip level, in rows without padding.
  [[nodiscard]] std::vector<std::byte> read(WGPUTexture source, std::uint32_t texel_bytes) const;

 private:
  [[nodiscard]] std::vector<std::byte> map(WGPUBuffer staging, std::uint64_t size) const;

  mutable std::mutex mutex_;
  mutable std::vector<std::string> errors_;
  Owned<WGPUInstance> instance_;
  Owned<WGPUAdapter> adapter_;
  Owned<WGPUDevice> device_;
  Owned<WGPUQueue> queue_;
  std::string name_;
  bool is_cpu_ = false;
};

}  // namespace ferry::tool::wgpu
