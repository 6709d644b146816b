#include "wgpu/stopwatch.hpp"

#include <array>
#include <cstring>

#ifndef FERRY_ON_DAWN
#include <wgpu.h>
#endif

namespace ferry::tool::wgpu {
namespace {

using Ticks = std::array<std::uint64_t, 2>;

#ifdef FERRY_ON_DAWN
double nanoseconds_per_tick(WGPUQueue) { return 1; }
#else
double nanoseconds_per_tick(WGPUQueue queue) { return wgpuQueueGetTimestampPeriod(queue); }
#endif

}  // namespace

Stopwatch::Stopwatch(const Device& device) : device_(device) {
  if (!wgpuDeviceHasFeature(device.handle(), WGPUFeatureName_TimestampQuery)) return;
  const WGPUQuerySetDescriptor descriptor{.type = WGPUQueryType_Timestamp, .count = 2};
  queries_ = own(wgpuDeviceCreateQuerySet(device.handle(), &descriptor));
  ticks_ = device.buffer(WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, sizeof(Ticks));
}

std::optional<double> Stopwatch::ms() const {
  device_.wait();
  if (!queries_) return std::nullopt;
  const auto encoder = device_.encoder();
  wgpuCommandEncoderResolveQuerySet(encoder.get(), queries_.get(), 0, 2, ticks_.get(), 0);
  device_.submit(encoder.get());
  Ticks ticks{};
  std::memcpy(ticks.data(), device_.read(ticks_.get(), sizeof ticks).data(), sizeof ticks);
  if (ticks[1] < ticks[0]) return std::nullopt;  // WebGPU lets the counter be reset
  return static_cast<double>(ticks[1] - ticks[0]) * nanoseconds_per_tick(device_.queue()) / 1e6;
}

}  // namespace ferry::tool::wgpu
