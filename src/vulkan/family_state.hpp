#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "memory/block_value.hpp"
#include "vulkan/family.hpp"
#include "vulkan/frame_pages.hpp"
#include "vulkan/set_state.hpp"

namespace ferry::vk {

/// The values and resources that a recorder was given for one family, and their way to the GPU.
/// A workspace keeps it from recorder to recorder, for its sets and its buffers' capacity.
class FamilyState {
 public:
  using Value = ferry::detail::Value;

  FamilyState(std::shared_ptr<const Family> family, Supply& supply, FramePages& pages);

  [[nodiscard]] const Family& family() const { return *family_; }
  [[nodiscard]] SetState& set_state(std::uint32_t number) { return sets_[number]; }

  /// Empties it for a new recorder.
  void clear();
  void forget_bindings();
  void forget_push() { pushed_ = nullptr; }
  void rewind(Tick now, Tick cutoff);

  /// These two return whether anything changed. They record nothing and leave `pages.per_draw` be.
  Result<bool> set(std::uint32_t block, const void* value);
  Result<bool> bind(std::uint32_t resource, std::uint32_t element, const Descriptor& object);

  /// Binds and pushes all that one draw of `program` reads. Returns the index of its record, or 0
  /// if it has none.
  Result<std::uint32_t> deliver(const Family::Member& program, std::span<const Value> arguments,
                                CommandWriter& writer);
  /// The blocks that the last deliver()'s arguments filled.
  [[nodiscard]] std::span<const std::uint32_t> argument_blocks() const { return argument_blocks_; }

  /// Whether a block's values go into `pages.per_draw`, one after another.
  [[nodiscard]] bool is_streamed(std::uint32_t block) const;

 private:
  struct BlockState {
    BlockValue standing;
    BlockValue argument;
    /// The one that the draw being delivered reads.
    BlockValue* chosen = nullptr;
  };

  Result<bool> assign(std::uint32_t block, BlockValue& held, const void* value);
  Result<void> choose_values(const Family::Member& program, std::span<const Value> arguments);
  Result<void> check_resources(const Family::Member& program);
  Result<void> point_at_value(std::uint32_t block);
  Result<std::uint32_t> write_record(const Family::Member& program);
  void push(const BlockValue& value, CommandWriter& writer);

  std::shared_ptr<const Family> family_;
  FramePages& pages_;
  std::vector<BlockState> blocks_;
  /// A deque, since a SetState can't move.
  std::deque<SetState> sets_;
  std::vector<std::uint32_t> argument_blocks_;
  /// What the push constants hold; null if unknown.
  const BlockValue* pushed_ = nullptr;
  /// A program whose host resources are known to be all bound.
  const Family::Member* complete_ = nullptr;
};

}  // namespace ferry::vk
