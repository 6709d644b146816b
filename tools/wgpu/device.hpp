// A small WebGPU host on wgpu-native or Dawn, with no ferry code.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "wgpu/handle.hpp"

namespace ferry::tool::wgpu {

/// Whether the environment variable FERRY_COMPATIBILITY_MODE puts every Device in that mode.
/// wgpu-native has no such mode, so there a Device then throws.
bool in_compatibility_mode();

struct DeviceOptions {
  /// Changes the limits to ask for, which start as WebGPU's defaults. It is also given the
  /// adapter's.
  std::function<void(WGPULimits& wanted, const WGPULimits& adapter)> limits = {};
  /// Each is enabled if the adapter has it.
  std::vector<WGPUFeatureName> features = {};
  /// The same for the features of wgpu-native's multi-draw.
  bool multi_draw = false;

  /// The adapter's largest buffers and textures, its least uniform alignment, timestamps and
  /// multi-draw.
  static DeviceOptions most();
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
  /// Whether DeviceOptions::multi_draw was granted, on a back end where it keeps first instances.
  [[nodiscard]] bool has_multi_draw() const;
  [[nodiscard]] WGPUQueue queue() const { return queue_.get(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Its version, as the driver words it; may be empty.
  [[nodiscard]] const std::string& driver() const { return driver_; }
  [[nodiscard]] WGPUAdapterType type() const { return type_; }
  [[nodiscard]] WGPUBackendType backend() const { return backend_; }
  [[nodiscard]] bool is_cpu() const { return type_ == WGPUAdapterType_CPU; }
  /// Those that it was created with.
  [[nodiscard]] WGPULimits limits() const;

  void check() const;

  [[nodiscard]] Owned<WGPUShaderModule> shader(std::string_view wgsl) const;
  /// Holds `contents`, then zeros. It can be written to as well.
  [[nodiscard]] Owned<WGPUBuffer> buffer(WGPUBufferUsage usage, std::uint64_t size,
                                         std::span<const std::byte> contents = {}) const;
  /// Holds `contents`, whose size is a multiple of 4. It is never empty, so that it can be bound.
  [[nodiscard]] Owned<WGPUBuffer> upload(WGPUBufferUsage usage,
                                         std::span<const std::byte> contents) const {
    return buffer(usage, contents.empty() ? 4 : contents.size(), contents);
  }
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
  std::string driver_;
  WGPUAdapterType type_ = WGPUAdapterType_Unknown;
  WGPUBackendType backend_ = WGPUBackendType_Undefined;
};

}  // namespace ferry::tool::wgpu
