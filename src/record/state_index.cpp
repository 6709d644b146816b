#include "record/state_index.hpp"

#include <algorithm>
#include <bit>

#include "align.hpp"

namespace ferry {

void StateIndex::insert(const Key& key, const Added& state) {
  const auto* const bytes = reinterpret_cast<const std::byte*>(key.data());
  state.recurs ? states_->add(bytes, fold(state.hash)) : states_->add_unindexed(bytes);
}

std::uint32_t StateIndex::add(bool recurs) {
  insert(key_, added_.emplace_back(Added{hash_, recurs}));
  return size() - 1;
}

void StateIndex::vary(std::uint32_t slot, const StateValue& value) {
  const std::size_t place = varying_.size();
  slots_[slot] = {
      .factor = std::rotl(std::uint64_t{0xc2b2ae3d27d4eb4f}, static_cast<int>(place)) | 1,
      .place = place};
  change(slot, value);
  varying_.push_back(slot);
  if (by_width_.size() == varying_.size())
    by_width_.emplace_back(align_up<std::size_t>(varying_.size() * sizeof(StateValue), 32));
  ContentIndex& shorter = by_width_[place];
  states_ = &shorter + 1;
  Key key{};
  key[place] = value;
  for (std::uint32_t state = 0; state < shorter.size(); ++state) {
    std::copy_n(shorter.key(state), place * sizeof(StateValue),
                reinterpret_cast<std::byte*>(key.data()));
    added_[state].hash += slots_[slot].hash;
    insert(key, added_[state]);
  }
  shorter.clear();
}

void StateIndex::clear() {
  std::exchange(states_, by_width_.data())->clear();
  for (const std::uint32_t slot : varying_) key_[std::exchange(slots_[slot], {}).place] = {};
  varying_.clear();
  added_.clear();
  hash_ = 0;
}

}  // namespace ferry
