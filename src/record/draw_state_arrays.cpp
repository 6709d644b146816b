// The part of DrawState that takes values with a runtime array.
#include <algorithm>
#include <cstring>

#include "message.hpp"
#include "record/draw_state.hpp"

namespace ferry {
namespace {

/// A copy of a runtime array up to this size stays in the CPU's caches, and costs little.
constexpr std::size_t small_array = 64U << 10;

ArrayStream::Lifetime lifetime_of(bool is_argument) {
  return is_argument ? ArrayStream::Lifetime::one_call : ArrayStream::Lifetime::stands;
}

}  // namespace

void DrawState::shrink_arrays() {
  const std::size_t most = std::max(4 * std::exchange(longest_held_, 0), small_array);
  const auto shrink = [most](std::vector<std::byte>& array) {
    if (array.capacity() > most) array = std::vector<std::byte>();
  };
  for (BlockState& block : blocks_) {
    shrink(block.standing.array);
    shrink(block.argument.array);
  }
  shrink(array_scratch_);
}

bool DrawState::pack_array(std::uint32_t block, HeldValue& held, const BlockValue& value,
                           bool& changed) {
  const BlockLayout& home = layout_.blocks[block];
  const Schema::Block& declared = layout_.schema.blocks()[block];
  const std::size_t size = declared.copy.packed_size(value.items);
  // A copy for the next comparison is worth its time if an equal array is likely or would let draws
  // merge. For a large array, only the second is.
  const bool may_gain = layout_.record || declared.frequency != Frequency::per_draw;
  const bool compares = may_gain && !home.is_pooled && (size <= small_array || cursor_.merges());
  if (home.is_writable || compares) return hold_array(block, held, value, changed);
  const Page* const before = held.place.page;
  if (auto written = context_.arrays.write(layout_, block, value.data, value.items,
                                           lifetime_of(&held == &blocks_[block].argument), held);
      !written)
    return queue_.stop(written.error());
  if (home.is_pooled)
    write_pooled_field(layout_, block, value.data, value.items.count, held.place.offset,
                       held.field);
  changed = !plan_->blocks[block].is_pooled || held.place.page != before;
  held.array.clear();
  return true;
}

FERRY_DETAIL_NOINLINE bool DrawState::hold_array(std::uint32_t block, HeldValue& held,
                                                 const BlockValue& value, bool& changed) {
  const CopyPlan& copy = layout_.schema.blocks()[block].copy;
  const std::size_t size = copy.packed_size(value.items);
  if (size > most_array_bytes(layout_.blocks[block]))
    return queue_.stop(too_long_for(layout_, block, size));
  longest_held_ = std::max(longest_held_, size);
  const bool is_as_long = std::exchange(held.size, static_cast<std::uint32_t>(size)) == size;
  std::span<const std::byte> bytes;
  if (size != 0 && copy.is_verbatim_array()) {
    bytes = {static_cast<const std::byte*>(value.items.data), size};
  } else {
    array_scratch_.assign(std::max(held.size, 1U), {});
    copy.pack(array_scratch_.data(), value.data, value.items);
    bytes = array_scratch_;
  }
  changed = !is_as_long || bytes.size() != held.array.size() ||
            std::memcmp(bytes.data(), held.array.data(), bytes.size()) != 0;
  if (!changed) return true;
  held.array.assign(bytes.begin(), bytes.end());
  held.bytes = held.array.data();
  held.place = {};
  return true;
}

bool DrawState::replace_array(std::uint32_t block, Items items, bool is_argument) {
  BlockState& state = blocks_[block];
  HeldValue& held = is_argument ? state.argument : state.standing;
  const bool is_bound = is_argument ? state.argument_call == call_ && argument_count_ == 1
                                    : given_in_[block] >= first_epoch_;
  // A sequence is all of its value, so only its elements are read.
  if (!is_bound || !context_.arrays.append<true>(layout_, block, items.data, items,
                                                 lifetime_of(is_argument), held))
    return false;
  write_pooled_field(
      layout_, block, items.data, items.count, held.place.offset,
      is_argument ? cursor_.next_record() + layout_.blocks[block].offset : held.field);
  if (!is_argument) given_in_[block] = cursor_.material_epoch;
  return true;
}

bool DrawState::take_stored_array(const StoredPlace& place, Arguments& arguments, bool& changed) {
  const std::uint32_t block = place.block;
  const BlockLayout& home = layout_.blocks[block];
  if (const BlockLayout& stored = place.layout->blocks[block];
      place.layout != &layout_ &&
      (stored.is_pooled != home.is_pooled || stored.alignment != home.alignment ||
       !same_layout(place.layout->schema.blocks()[block].block,
                    layout_.schema.blocks()[block].block))) {
    return queue_.stop(fail(ErrorCode::type_mismatch, "block '", layout_.name_of(block),
                            "' was stored before a reload gave it another layout"));
  }
  changed = take_placed(block, place.window);
  HeldValue& held = blocks_[block].argument;
  held.array.clear();
  held.size = place.size;
  if (plan_->blocks[block].is_pooled) {
    detail::copy_vectors(held.field, place.field, home.size);
    ++arguments.fields;
  }
  return true;
}

}  // namespace ferry
