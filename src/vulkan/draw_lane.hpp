#pragma once

#include <ferry/detail/lane.hpp>

#include <array>
#include <vector>

#include "vulkan/command_writer.hpp"
#include "vulkan/family_state.hpp"

namespace ferry::vk {

/// The Vulkan side of the hot path: opens the lane after a draw that the general path made, and
/// records the draws that the lane writes but does not merge.
class DrawLane {
 public:
  using Value = ferry::detail::Value;

  DrawLane(CommandWriter& writer, FramePages& pages) : writer_(writer), pages_(pages) {}

  [[nodiscard]] ferry::detail::Lane& lane() { return lane_; }

  /// Opens it for more draws like the one that `state` just delivered, if they differ only in
  /// their records or in one per-draw block. Until close(), nothing else may use `pages.per_draw`
  /// or the writer.
  void open(FamilyState& state, const Family::Member& program, std::span<const Value> arguments,
            const void* signature, bool merging);
  void close() {
    if (lane_.open_for != nullptr) settle();
  }

  /// Records the draw whose value the lane just wrote. Returns false if a descriptor set must be
  /// written first; then call draw_with_new_set().
  bool draw(const Mesh& mesh) {
    std::uint32_t first_instance = 0;
    if (route_ == Route::batch) {
      first_instance = lane_.next;
    } else if (route_ == Route::push) {
      push_constants_(writer_.flushed(), pipeline_layout_, push_range_.stageFlags, 0,
                      push_range_.size, lane_.records);
    } else if (route_ == Route::inline_block) {
      if (!set_->rewrite_and_bind(location_, {lane_.records, filled_}, writer_)) return false;
    } else if (!set_->move_and_bind(location_, page_offset_ + lane_.next * lane_.stride, writer_)) {
      return false;
    }
    writer_.draw(mesh, first_instance);
    ++lane_.next;
    return true;
  }
  Result<void> draw_with_new_set(const Mesh& mesh);

  /// For a draw that the lane refused only for its material: binds that material's set, and writes
  /// the values. Returns false, having done nothing, if the general path must make the draw.
  bool write_with_new_material(const Mesh& mesh, std::span<const Value> arguments,
                               const void* signature);

 private:
  static constexpr std::size_t max_arguments = ferry::detail::Lane::max_arguments;

  std::optional<std::uint32_t> assign_arguments(const FamilyState& state,
                                                const Family::Member& program,
                                                std::span<const Value> arguments);
  void aim_at_records(const Family& family, bool merging);
  /// Returns false if there is no page to carry on in.
  bool aim_at_buffer(FamilyState& state, std::uint32_t block);
  void aim_at_push(FamilyState& state, std::uint32_t block);
  /// Returns false if the set can't be written through its template.
  bool aim_at_inline(FamilyState& state, std::uint32_t block);
  void aim_at_scratch(const Family& family, std::uint32_t block);
  void note_material(FamilyState& state, const Family::Member& program,
                     std::span<const Value> arguments);
  void settle();

  ferry::detail::Lane lane_;
  CommandWriter& writer_;
  FramePages& pages_;

  Route route_ = Route::batch;
  /// Where `lane_.records` is in its page, and the first record that the lane was to write.
  std::uint32_t page_offset_ = 0;
  std::uint32_t first_ = 0;
  /// For the counts: the bytes that a draw fills, and the sets that it reads.
  std::uint32_t filled_ = 0;
  std::size_t sets_ = 0;

  SetState* set_ = nullptr;
  Location location_;

  /// The argument that is a material, if all that a draw takes from it is one set.
  struct MaterialArgument {
    std::size_t index;
    const Family* family;
    std::uint32_t set_number;
    /// Null if the program does not read that set.
    SetState* set;
  };
  std::optional<MaterialArgument> material_;

  PFN_vkCmdPushConstants push_constants_ = nullptr;
  VkPipelineLayout pipeline_layout_ = VK_NULL_HANDLE;
  VkPushConstantRange push_range_{};

  /// Where the lane writes a value that the driver then copies.
  std::vector<std::byte> scratch_;

  std::array<std::vector<std::byte>, max_arguments> repeated_;
};

}  // namespace ferry::vk
