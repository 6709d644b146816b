#pragma once

#include <optional>

#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {

/// Draws objects that the instance index selects: in one instanced draw if the workload has one
/// mesh, and else in an indirect draw, which needs multiDrawIndirect and drawIndirectFirstInstance.
class MergedDraws {
 public:
  MergedDraws(const Rig& rig, gpu::Memory memory);

  [[nodiscard]] Work record(const Frame& frame, const Functions& vk) const;

 private:
  std::optional<Buffers> commands_;
  std::uint32_t most_per_call_;
};

}  // namespace ferry::tool::bench::hand
