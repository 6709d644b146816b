#pragma once

#include "vulkan/draw_list_state.hpp"

namespace ferry::vk {

/// What stands behind a GpuDrawList: a buffer with a count, and then a ListedDraw for each place.
class GpuDrawListState {
 public:
  GpuDrawListState(std::shared_ptr<const DrawListState> picked_from,
                   std::shared_ptr<LastingStore> store)
      : list(std::move(picked_from)), store_(std::move(store)) {}

  /// Fails with type_mismatch unless a shader's `block` is laid out as the buffer is.
  [[nodiscard]] Result<void> check_fits(const Resource& block) const;

  /// Records the commands that empty it, for a dispatch to fill. Requires that the list is current.
  Result<Buffer> begin_writing(FrameNumber frame, VkCommandBuffer commands);
  void end_writing(VkCommandBuffer commands);

  /// Fails unless it was written since the list last changed.
  [[nodiscard]] Result<void> check_written() const;
  void draw(FrameNumber frame, Mesh::Source source, CommandWriter& writer) const;

  const std::shared_ptr<const DrawListState> list;

 private:
  static constexpr std::uint32_t draws_offset = sizeof(std::uint32_t);

  [[nodiscard]] const Device& device() const { return store_->heap().device(); }
  [[nodiscard]] std::uint32_t room() const { return list->entries().extent(); }
  /// If not, every command is drawn, and those past the count are zeros.
  [[nodiscard]] bool draws_by_count() const {
    return device().enabled.draw_indirect_count && room() <= device().most_indirect_draws();
  }
  /// Changes when what was written may no longer hold, or may never have been submitted.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> epoch() const {
    return {list->entries().revision, store_->abandoned_frames()};
  }

  std::shared_ptr<LastingStore> store_;
  std::shared_ptr<const OwnPage> buffer_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> written_in_;
};

}  // namespace ferry::vk
