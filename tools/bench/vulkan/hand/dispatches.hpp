#pragma once

#include "bench/vulkan/hand/setup.hpp"
#include "gpu/commands.hpp"

namespace ferry::tool::bench::hand {

/// A row of Kind::dispatches. Its prepare() dispatches a Job for each object, which stores the
/// object in results(), and then one instanced draw by hand shows them all.
class DispatchRow : public Row {
 public:
  Work record(Frame frame) final;
  [[nodiscard]] Form form() const final { return Form::job; }

 protected:
  explicit DispatchRow(const Rig& rig);

  [[nodiscard]] VkBuffer results() const { return results_.handle(); }
  /// The descriptor set of results(), for the compute stage and the vertex stage.
  [[nodiscard]] VkDescriptorSet results_set() const { return set_; }
  [[nodiscard]] VkDescriptorSetLayout results_layout() const { return layout_.get(); }

  /// Returns what follows each dispatch. No two jobs write the same bytes, but the validation layer
  /// can't know that, so under it a barrier follows each.
  [[nodiscard]] auto after_job(const Frame& frame) const {
    return [barriers = barriers_, cmd = frame.cmd] {
      if (barriers) gpu::full_barrier(cmd);
    };
  }
  /// Calls `dispatch(index)` for each job.
  template <class Dispatch>
  void for_each_job(const Frame& frame, Dispatch dispatch) const {
    const auto after = after_job(frame);
    for (std::uint32_t index = 0, count = frame.count(); index < count; ++index) {
      dispatch(index);
      after();
    }
  }

  /// What prepare() wrote to buffers.
  std::uint64_t bytes_written_ = 0;

 private:
  bool barriers_;
  gpu::Buffer results_;
  gpu::Owned<VkDescriptorSetLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_;
  Pipeline pipeline_;
};

}  // namespace ferry::tool::bench::hand
