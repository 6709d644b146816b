#include "bench/webgpu/hand/merged.hpp"

#include <algorithm>

#ifndef FERRY_ON_DAWN
#include <wgpu.h>
#endif

namespace ferry::tool::bench::on_webgpu::hand {
namespace {

/// Fewer plain draws cost less than one such call, and every device allows the most.
constexpr std::size_t fewest_merged = 4;
constexpr std::uint32_t most_merged = 65535;

}  // namespace

MergedDraws::MergedDraws(const Rig& rig) : queue_(rig.device().queue()) {
  const Workload& workload = rig.workload();
  if (!rig.device().has_multi_draw() || workload.meshes.size() == 1) return;
  commands_.resize(std::size_t{workload.count()} * workload.passes());
  buffer_ = rig.device().upload(WGPUBufferUsage_Indirect, std::as_bytes(std::span(commands_)));
  count_ = rig.device().upload(WGPUBufferUsage_Indirect, std::as_bytes(std::span(&most_merged, 1)));
}

void MergedDraws::record(WGPURenderPassEncoder pass) {
  if (end_ - first_ < fewest_merged) {
    for (const Command& each : std::span(commands_).first(end_).subspan(first_)) {
      wgpuRenderPassEncoderDrawIndexed(pass, each.index_count, each.instances, each.first_index,
                                       each.vertex_offset, each.first_instance);
    }
    calls_ += std::exchange(end_, first_) - first_;
  }
#ifndef FERRY_ON_DAWN
  for (; first_ != end_; ++calls_) {
    const auto count =
        static_cast<std::uint32_t>(std::min<std::size_t>(end_ - first_, most_merged));
    wgpuRenderPassEncoderMultiDrawIndexedIndirectCount(
        pass, buffer_.get(), first_ * sizeof(Command), count_.get(), 0, count);
    first_ += count;
  }
#endif
}

std::uint64_t MergedDraws::end(WGPURenderPassEncoder pass) {
  flush(pass);
  if (sent_ != end_) {
    wgpuQueueWriteBuffer(queue_, buffer_.get(), sent_ * sizeof(Command), &commands_[sent_],
                         (end_ - sent_) * sizeof(Command));
  }
  sent_ = end_;
  return calls_;
}

}  // namespace ferry::tool::bench::on_webgpu::hand
