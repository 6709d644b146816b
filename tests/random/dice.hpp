#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace ferry::test {

/// SplitMix64. Unlike the standard distributions, it gives a seed one meaning on every platform.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31;
  }

  /// Both ends are included.
  std::uint32_t between(std::uint32_t least, std::uint32_t most) {
    return least + static_cast<std::uint32_t>(bits() % (most - least + 1));
  }

  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(bits() % limit); }

  bool one_in(std::uint32_t count) { return bits() % count == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[bits() % i]);
  }

 private:
  std::uint64_t state_;
};

/// The number in the environment variable `name`, if it has one.
inline std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text != nullptr && *text != 0 ? std::stoull(text) : usual;
}

/// The seeds of a property test: `usual_count` from 0, unless FERRY_SEEDS gives another count or
/// FERRY_FIRST_SEED another start.
inline std::vector<std::uint64_t> seeds(std::uint64_t usual_count) {
  std::vector<std::uint64_t> all(setting("FERRY_SEEDS", usual_count));
  std::uint64_t next = setting("FERRY_FIRST_SEED", 0);
  for (std::uint64_t& seed : all) seed = next++;
  return all;
}

}  // namespace ferry::test
