// Where the recipes of Kind::skinned keep the joints, on any API.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "bench/frame.hpp"

namespace ferry::tool::bench {

/// A place in one buffer for each object's joints, which a dynamic offset can reach.
class JointSlots {
 public:
  JointSlots(const Workload& workload, std::uint64_t alignment) {
    for (const Skeleton& skeleton : workload.skeletons) {
      const std::uint64_t offset = (size_ + alignment - 1) / alignment * alignment;
      offsets_.push_back(static_cast<std::uint32_t>(offset));
      size_ = offset + skeleton.count * sizeof(glm::mat4);
    }
  }

  /// The buffer's size. It has room for the range of any descriptor, even of one that no object
  /// uses.
  [[nodiscard]] std::uint64_t size() const {
    return std::max<std::uint64_t>(size_, most_joints * sizeof(glm::mat4));
  }
  /// The offset of each of the frame's objects, or of the share's.
  [[nodiscard]] const std::uint32_t* offsets(const FrameData& frame) const {
    return &offsets_[frame.first];
  }

  /// Writes the joints of the frame or the share, and returns how many bytes.
  std::uint64_t write(const FrameData& frame, std::byte* buffer) const {
    std::uint64_t bytes = 0;
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const Joints joints = frame.joints_of(index);
      std::memcpy(buffer + offsets(frame)[index], joints.data(), joints.size_bytes());
      bytes += joints.size_bytes();
    }
    return bytes;
  }

 private:
  std::vector<std::uint32_t> offsets_;
  std::uint64_t size_ = 0;
};

}  // namespace ferry::tool::bench
