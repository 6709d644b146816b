#pragma once

#include <ferry/detail/inline.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace ferry {

/// Numbers keys of three words in the order of their arrival. Unlike ContentIndex it has the keys
/// in its buckets, so that every draw can afford a search. It keeps its capacity when it is
/// cleared.
class WordIndex {
 public:
  using Key = std::array<std::uint64_t, 3>;
  static constexpr std::uint32_t absent = UINT32_MAX;

  WordIndex() { resize(fewest_buckets); }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] const Key& key(std::uint32_t number) const { return keys_[number]; }

  FERRY_DETAIL_INLINE std::uint32_t find(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    return bucket_for(a, b, c).number;
  }
  FERRY_DETAIL_INLINE std::uint32_t find_or_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    const std::uint32_t number = find(a, b, c);
    return number != absent ? number : add(a, b, c);
  }

  /// The next keys get as many buckets as these needed.
  void clear() {
    if (size_ != 0) resize(buckets_for(size_));
    keys_.clear();
    size_ = 0;
  }

 private:
  static constexpr std::size_t fewest_buckets = 16;

  /// A second probe is a branch that the processor can't predict, but a long table misses caches.
  static std::size_t buckets_for(std::size_t keys) {
    return std::bit_ceil(
        std::max({4 * keys, std::min<std::size_t>(16 * keys, 1024), fewest_buckets}));
  }

  struct Bucket {
    Key key{};
    std::uint32_t number = absent;
  };

  /// The bucket that has the key, or else the empty one that would.
  FERRY_DETAIL_INLINE Bucket& bucket_for(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    const std::uint64_t hash =
        a * 0x9e3779b97f4a7c15 + b * 0xc2b2ae3d27d4eb4f + c * 0x165667b19e3779f9;
    for (auto at = static_cast<std::size_t>(hash >> shift_);;
         at = (at + 1) & (buckets_.size() - 1)) {
      Bucket& bucket = buckets_[at];
      if ((bucket.key[0] == a && bucket.key[1] == b && bucket.key[2] == c) ||
          bucket.number == absent)
        return bucket;
    }
  }

  FERRY_DETAIL_NOINLINE std::uint32_t add(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    if (const std::size_t needed = buckets_for(size_ + 1); needed > buckets_.size()) {
      old_buckets_.assign(buckets_.begin(), buckets_.end());
      resize(needed);
      for (const Bucket& old : old_buckets_) {
        if (old.number != absent) bucket_for(old.key[0], old.key[1], old.key[2]) = old;
      }
    }
    bucket_for(a, b, c) = {{a, b, c}, size_};
    keys_.push_back({a, b, c});
    return size_++;
  }

  void resize(std::size_t buckets) {
    buckets_.assign(buckets, {});
    shift_ = static_cast<std::uint16_t>(64 - std::countr_zero(buckets));
  }

  std::vector<Bucket> buckets_;
  /// No store of a caller's wider numbers can change it, so it stays in a register.
  std::uint16_t shift_ = 0;
  std::uint32_t size_ = 0;
  std::vector<Key> keys_;
  /// It is kept for its capacity.
  std::vector<Bucket> old_buckets_;
};

}  // namespace ferry
