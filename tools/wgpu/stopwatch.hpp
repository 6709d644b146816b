#pragma once

#include <optional>

#include "wgpu/device.hpp"

namespace ferry::tool::wgpu {

/// The GPU's time from the start of one pass to the end of the same or a later one. It does nothing
/// on a device without timestamp queries.
class Stopwatch {
 public:
  explicit Stopwatch(const Device& device);

  /// Waits for all that was submitted, which must have started and stopped it.
  [[nodiscard]] std::optional<double> ms() const;

 private:
  friend class Target;

  const Device& device_;
  Owned<WGPUQuerySet> queries_;
  Owned<WGPUBuffer> ticks_;
};

}  // namespace ferry::tool::wgpu
