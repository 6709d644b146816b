// What stands behind a GpuDrawList.
#pragma once

#include "resources/draw_list.hpp"

namespace ferry {

/// A buffer with a count, and then a ListedDraw for each place of a list.
class GpuDrawListState {
 public:
  /// Fails as AnyContext::gpu_draw_list() does.
  static Result<std::shared_ptr<GpuDrawListState>> create(
      const std::shared_ptr<DrawListState>& list, const std::shared_ptr<ResourceStore>& store);

  GpuDrawListState(std::shared_ptr<const DrawListState> picked_from,
                   std::shared_ptr<ResourceStore> store)
      : list(std::move(picked_from)), store_(std::move(store)) {}

  /// Fails with type_mismatch unless a shader's `block` is laid out as the buffer is.
  [[nodiscard]] Result<void> check_fits(const Resource& block) const;

  /// Records the commands that empty it, for a dispatch to fill. Requires that the list is current.
  Result<Placement> begin_writing(FrameNumber frame, CommandEncoder& encoder);
  void end_writing(CommandEncoder& encoder);

  /// Fails unless it was written since the list last changed.
  [[nodiscard]] Result<void> check_written() const;
  /// What was written, which `frame` then uses.
  IndirectDraws commands(FrameNumber frame, Mesh::Source source) const;

  const std::shared_ptr<const DrawListState> list;

 private:
  static constexpr std::uint32_t draws_offset = sizeof(std::uint32_t);

  [[nodiscard]] std::uint32_t room() const { return list->entries().extent(); }
  /// Makes `buffer_` one of that size which fill_with_zeros() may take.
  Result<void> choose_buffer(std::uint32_t size);
  /// If not, every command is drawn, and those past the count are zeros.
  [[nodiscard]] bool draws_by_count() const;
  /// Changes when what was written may no longer hold, or may never have been submitted.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> epoch() const {
    return {list->entries().revision, store_->deletions().abandoned_frames()};
  }

  std::shared_ptr<ResourceStore> store_;
  std::shared_ptr<const LastingPage> buffer_;
  /// Where DeviceTraits::fills_before_commands, these are the buffers that unfinished frames drew.
  std::vector<std::shared_ptr<const LastingPage>> earlier_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> written_in_;
};

}  // namespace ferry
