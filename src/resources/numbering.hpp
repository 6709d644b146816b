// Small numbers for the values that a list's draws have in common.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <unordered_map>
#include <utility>
#include <vector>

#include "plan/schema.hpp"

namespace ferry {

inline std::size_t hash_of_words(std::initializer_list<std::uint64_t> words) {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : words) hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15;
  return static_cast<std::size_t>(hash ^ hash >> 32);
}

/// Numbers the keys of a `Map` to std::uint32_t. A new key takes the number of an erased one or
/// else the next, so the numbers depend only on the calls, and not on hashes or addresses.
template <class Map>
class Numbering {
 public:
  using Key = typename Map::key_type;

  Numbering() = default;
  Numbering(const Numbering&) = delete;
  Numbering& operator=(const Numbering&) = delete;

  /// It is no_id for a key that has none.
  [[nodiscard]] std::uint32_t find(const Key& key) const {
    const auto found = numbers_.find(key);
    return found != numbers_.end() ? found->second : no_id;
  }

  std::uint32_t find_or_add(const Key& key) {
    const auto [found, is_new] = numbers_.try_emplace(key, extent());
    if (!is_new) return found->second;
    if (free_.empty()) {
      keys_.emplace_back();
    } else {
      found->second = free_.back();
      free_.pop_back();
    }
    keys_[found->second] = &found->first;
    return found->second;
  }

  void erase(std::uint32_t number) {
    numbers_.erase(numbers_.find(*keys_[number]));
    free_.push_back(number);
  }

  [[nodiscard]] const Key& operator[](std::uint32_t number) const { return *keys_[number]; }
  [[nodiscard]] const Map& all() const { return numbers_; }
  /// One more than the highest number that a key ever had.
  [[nodiscard]] std::uint32_t extent() const { return static_cast<std::uint32_t>(keys_.size()); }

 private:
  Map numbers_;
  std::vector<const Key*> keys_;
  std::vector<std::uint32_t> free_;
};

/// The materials, the pipelines or the geometries of a list's draws, each kept once. The empty
/// value has the number 0. The places that have one value are in a chain, so that replacing it need
/// not look at the others.
template <class Value, class Hash, class Equal = std::equal_to<>>
class SharedValues {
 public:
  SharedValues() { add({}); }

  [[nodiscard]] std::uint32_t find(const Value& value) const { return values_.find(value); }
  [[nodiscard]] const Value& operator[](std::uint32_t number) const { return values_[number]; }
  [[nodiscard]] std::uint32_t extent() const { return values_.extent(); }
  /// How many there are besides the empty one.
  [[nodiscard]] std::uint32_t size() const {
    return static_cast<std::uint32_t>(values_.all().size() - 1);
  }

  /// The number of the value at `place`; 0 if the place has none.
  [[nodiscard]] std::uint32_t number_at(std::uint32_t place) const {
    return place < chain_.size() && chain_[place].number != no_id ? chain_[place].number : 0;
  }

  /// The value is kept until forget_if_unused().
  std::uint32_t add(const Value& value) {
    const std::uint32_t number = values_.find_or_add(value);
    if (number == first_places_.size()) first_places_.push_back(no_id);
    return number;
  }

  /// Gives `place` the value of that number, or none for no_id. Returns the number that it had.
  std::uint32_t assign(std::uint32_t place, std::uint32_t number) {
    while (place >= chain_.size()) chain_.emplace_back();
    const Link old = std::exchange(chain_[place], {number});
    if (old.number != no_id) {
      (old.previous != no_id ? chain_[old.previous].next : first_places_[old.number]) = old.next;
      if (old.next != no_id) chain_[old.next].previous = old.previous;
    }
    if (number != no_id) {
      const std::uint32_t next = chain_[place].next = std::exchange(first_places_[number], place);
      if (next != no_id) chain_[next].previous = place;
    }
    return old.number;
  }

  /// Returns whether it did.
  bool forget_if_unused(std::uint32_t number) {
    if (number == 0 || number == no_id || first_places_[number] != no_id) return false;
    values_.erase(number);
    return true;
  }

  /// Calls `visit(place)` for each place that has `value`, and returns how many did. `visit` may
  /// assign() that place.
  template <class Visit>
  std::uint32_t for_each_place(const Value& value, const Visit& visit) {
    const std::uint32_t number = find(value);
    std::uint32_t count = 0;
    // A place that keeps its value moves to the chain's start, which is behind us.
    for (std::uint32_t next = number != no_id ? first_places_[number] : no_id; next != no_id;
         ++count)
      visit(std::exchange(next, chain_[next].next));
    return count;
  }

 private:
  struct Link {
    std::uint32_t number = no_id;
    std::uint32_t previous = no_id;
    std::uint32_t next = no_id;
  };

  Numbering<std::unordered_map<Value, std::uint32_t, Hash, Equal>> values_;
  std::vector<std::uint32_t> first_places_;
  std::vector<Link> chain_;
};

}  // namespace ferry
