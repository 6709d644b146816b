#pragma once

#include "record/lane_driver.hpp"
#include "vulkan/command_writer.hpp"
#include "vulkan/material_switch.hpp"

namespace ferry::vk {

/// The Vulkan side of the hot path: opens the lane after a draw that the general path made, and
/// records the draws that the lane writes but does not merge.
class DrawLane {
 public:
  using Value = ferry::detail::Value;

  DrawLane(CommandWriter& writer, FramePages& pages)
      : driver_(pages, writer.runs()), writer_(writer), pages_(pages) {}

  [[nodiscard]] ferry::detail::Lane& lane() { return driver_.lane(); }

  /// Opens it for more draws like the one that `state` just delivered, if they differ only in
  /// their records or in one per-draw block. Until close(), nothing else may use `pages.per_draw`,
  /// `pages.links` or the writer.
  void open(FamilyState& state, const Family::Member& program, std::span<const Value> arguments,
            const void* signature, bool merging);
  void close() {
    if (!driver_.is_open()) return;
    const std::uint32_t draws = driver_.close();
    writer_.count_draws(draws, sets_);
    if (lane().run == nullptr) writer_.counts.draw_calls += draws;
  }

  /// These record the draw whose value the lane just wrote. The first has a function to itself
  /// because the driver's part is so short that ferry's registers and branches would show.
  [[nodiscard]] bool pushes() const { return route_ == Route::push; }
  void push_and_draw(ferry::detail::PackedMesh mesh);
  /// Returns false if a descriptor set must be written first; then call draw_with_new_set().
  bool draw(const Mesh& mesh) {
    ferry::detail::Lane& lane = driver_.lane();
    std::uint32_t first_instance = 0;
    if (route_ == Route::batch) {
      first_instance = lane.next;
    } else if (route_ == Route::inline_block) {
      if (!set_->rewrite_and_bind(
              location_, {static_cast<const std::byte*>(lane.borrowed), inline_size_}, writer_))
        return false;
    } else if (!set_->move_and_bind(location_, driver_.offset_of_next(), writer_)) {
      return false;
    }
    ++lane.next;
    writer_.draw_uncounted(commands_, mesh, first_instance, 1);
    return true;
  }
  Result<void> draw_with_new_set(const Mesh& mesh);

  /// Writes the values of a draw that the inlined lane refused only for its material, whose set it
  /// binds, or for a bound table. Returns false, having done nothing, if the general path must.
  bool write(const Mesh& mesh, std::span<const Value> arguments, const void* signature) {
    return write_with_material(mesh, arguments, signature) ||
           driver_.try_write(arguments, signature);
  }

 private:
  /// These two return false if the lane can't carry on from the last draw.
  bool aim_at_buffer(FamilyState& state, std::uint32_t block);
  bool aim_at_inline(FamilyState& state, std::uint32_t block);
  void aim_at_push(FamilyState& state, std::uint32_t block);
  bool write_with_material(const Mesh& mesh, std::span<const Value> arguments,
                           const void* signature);

  LaneDriver driver_;
  CommandWriter& writer_;
  FramePages& pages_;

  Route route_ = Route::batch;
  /// If draws don't merge, none is held back while the lane is open.
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  /// For the counts: the sets that a draw reads.
  std::size_t sets_ = 0;

  SetState* set_ = nullptr;
  Location location_;
  std::uint32_t inline_size_ = 0;

  MaterialSwitch materials_;

  PFN_vkCmdPushConstants push_constants_ = nullptr;
  VkPipelineLayout pipeline_layout_ = VK_NULL_HANDLE;
  VkPushConstantRange push_range_{};
};

}  // namespace ferry::vk
