#pragma once

#include <array>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "memory/content_index.hpp"
#include "record/state_tracker.hpp"

namespace ferry {

/// Numbers the states that a sorter's draws need. A state's key has only the slots in which they
/// differ, which are usually one to three. Its hash is a sum, so that a change costs the same
/// however many there are.
class StateIndex {
 public:
  StateIndex() : states_(&by_width_.emplace_back(0)) {}

  [[nodiscard]] std::uint32_t size() const { return states_->size(); }
  [[nodiscard]] bool varies(std::uint32_t slot) const { return slots_[slot].factor != 0; }
  /// The slots in which states differ.
  [[nodiscard]] std::span<const std::uint32_t> varying() const { return varying_; }

  /// Lengthens each key by `slot`, in which all states so far have `value`.
  void vary(std::uint32_t slot, const StateValue& value);

  /// Changes a slot of the present state. Requires varies(slot).
  FERRY_DETAIL_INLINE void change(std::uint32_t slot, const StateValue& value) {
    Slot& own = slots_[slot];
    const auto [a, b, c] = value;
    key_[own.place] = {a, b, c};
    const std::uint64_t hash = (a + (b + c * 0x165667b1) * 0x27d4eb4f) * own.factor;
    hash_ += hash - std::exchange(own.hash, hash);
  }

  /// The number of the present state, or no_id.
  [[nodiscard]] FERRY_DETAIL_INLINE std::uint32_t find() const {
    static_assert(ContentIndex::absent == no_id);
    return states_->find(reinterpret_cast<const std::byte*>(key_.data()), fold(hash_));
  }
  /// Gives the present state the next number. A state that does not recur belongs to one draw, and
  /// find() never returns it.
  std::uint32_t add(bool recurs);
  [[nodiscard]] bool recurs(std::uint32_t state) const { return added_[state].recurs; }

  /// Requires varies(slot).
  [[nodiscard]] StateValue value_in(std::uint32_t state, std::uint32_t slot) const {
    StateValue value;
    std::memcpy(value.data(), states_->key(state) + slots_[slot].place * sizeof value,
                sizeof value);
    return value;
  }

  /// Afterwards no slot varies.
  void clear();

 private:
  struct Slot {
    /// It is 0 unless the slot varies. Each place has its own, as two slots may trade values.
    std::uint64_t factor = 0;
    std::uint64_t hash = 0;
    std::size_t place = 0;
  };
  struct Added {
    std::uint64_t hash;
    bool recurs;
  };
  /// The values in the varying slots, and then zeros.
  using Key = std::array<StateValue, slot_count + 2>;

  static std::uint32_t fold(std::uint64_t hash) {
    return static_cast<std::uint32_t>((hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32);
  }
  void insert(const Key& key, const Added& state);

  std::array<Slot, slot_count> slots_{};
  std::vector<std::uint32_t> varying_;
  Key key_{};
  std::uint64_t hash_ = 0;
  /// There is an index for each count of varying slots, so that a steady frame allocates nothing.
  /// `states_` is the one in use, which saves each draw a multiplication.
  std::vector<ContentIndex> by_width_;
  ContentIndex* states_;
  std::vector<Added> added_;
};

}  // namespace ferry
