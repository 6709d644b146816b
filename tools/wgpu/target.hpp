#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wgpu/stopwatch.hpp"
#include "wgpu/texture.hpp"

namespace ferry::tool::wgpu {

inline constexpr WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;

enum class Depth {
  none,
  test,     ///< Lives only during the pass.
  sampled,  ///< Is kept, as a shadow map.
};

struct TargetOptions {
  Extent extent{};
  WGPUTextureFormat color = WGPUTextureFormat_RGBA8Unorm;  ///< Undefined for no colour.
  Depth depth = Depth::none;
  std::uint32_t samples = 1;  ///< Colour is resolved as the pass ends.
};

struct PassOptions {
  WGPUColor clear{};
  const Stopwatch* stopwatch = nullptr;
  bool starts_it = true;
  bool stops_it = true;
};

/// Offscreen attachments.
class Target {
 public:
  Target(const Device& device, const TargetOptions& options);

  /// Begins a pass that clears them, and the depth to 1.
  [[nodiscard]] Owned<WGPURenderPassEncoder> begin(WGPUCommandEncoder encoder,
                                                   const PassOptions& options = {}) const;

  /// Waits for the last submitted pass and returns its colour: tightly packed rows, top first.
  /// `pixel_size` is the colour format's size in bytes.
  [[nodiscard]] std::vector<std::uint8_t> read_pixels(std::uint32_t pixel_size = 4) const;

  [[nodiscard]] const TargetOptions& options() const { return options_; }
  [[nodiscard]] WGPUTextureView depth_view() const { return depth_.view(); }

 private:
  const Device& device_;
  TargetOptions options_;
  Texture color_;
  Texture multisampled_;
  Texture depth_;
};

}  // namespace ferry::tool::wgpu
