#pragma once

#include <ferry/detail/inline.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace ferry {

/// Numbers keys of one size in the order of their arrival, and finds them again by their bytes: the
/// contents of descriptor sets, or the states of draws. It keeps its capacity when it is cleared.
class ContentIndex {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  /// `key_size` is a multiple of 32.
  explicit ContentIndex(std::size_t key_size) : key_size_(key_size) {
    assert(key_size % stretch == 0);
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::size_t key_size() const { return key_size_; }
  [[nodiscard]] const std::byte* key(std::uint32_t number) const {
    return keys_.data() + number * key_size_;
  }
  [[nodiscard]] bool has_at(std::uint32_t number, const std::byte* bytes) const {
    return number < size_ && are_equal(key(number), bytes, key_size_);
  }

  /// The four multiplications of a stretch do not wait for each other. A caller may use another
  /// hash.
  [[nodiscard]] FERRY_DETAIL_INLINE std::uint32_t hash(const std::byte* bytes) const {
    constexpr std::uint64_t factor = 0x9e3779b97f4a7c15;
    const auto mix = [](std::uint64_t lane, std::uint64_t word) {
      return std::rotl((lane + word) * factor, 29);
    };
    std::array<std::uint64_t, 4> lanes{1, 2, 3, 4};
    for (std::size_t at = 0; at != key_size_; at += stretch) {
      const auto [a, b, c, d] = words_at(bytes + at);
      lanes = {mix(lanes[0], a), mix(lanes[1], b), mix(lanes[2], c), mix(lanes[3], d)};
    }
    const std::uint64_t sum =
        lanes[0] + std::rotl(lanes[1], 16) + std::rotl(lanes[2], 32) + std::rotl(lanes[3], 48);
    return static_cast<std::uint32_t>((sum ^ sum >> 32) * factor >> 32);
  }

  [[nodiscard]] FERRY_DETAIL_INLINE std::uint32_t find(const std::byte* bytes,
                                                       std::uint32_t hashed) const {
    if (indexed_ == 0) return absent;
    for (std::size_t at = hashed;; ++at) {
      const Bucket& bucket = buckets_[at & last_bucket_];
      if (bucket.number == absent ||
          (bucket.hash == hashed && are_equal(key(bucket.number), bytes, key_size_)))
        return bucket.number;
    }
  }

  /// Adds a key that it does not have, under the number size().
  void add(const std::byte* bytes, std::uint32_t hashed) {
    // A second probe is a branch that the processor can't predict, but a long table misses caches.
    const std::size_t buckets_per_key = buckets_.size() < 2048 ? 8 : 4;
    if (buckets_per_key * indexed_++ >= buckets_.size()) {
      old_buckets_.assign(buckets_.begin(), buckets_.end());
      resize(std::max<std::size_t>(2 * buckets_.size(), 16));
      for (const Bucket& bucket : old_buckets_) {
        if (bucket.number != absent) place(bucket);
      }
    }
    keys_.insert(keys_.end(), bytes, bytes + key_size_);
    place({hashed, size_++});
  }

  /// Gives a key the next number, but no way to be found.
  void add_unindexed(const std::byte* bytes) {
    keys_.insert(keys_.end(), bytes, bytes + key_size_);
    ++size_;
  }

  // A few keys in a table that once had many are cheaper to leave behind with a shorter table,
  // whose capacity stays.
  void clear() {
    if (indexed_ != 0)
      resize(std::min<std::size_t>(buckets_.size(), std::bit_ceil(16 * std::size_t{indexed_})));
    keys_.clear();
    size_ = indexed_ = 0;
  }

  /// Gives back its capacity too.
  void release() { *this = ContentIndex(key_size_); }

 private:
  static constexpr std::size_t stretch = 32;

  FERRY_DETAIL_INLINE static std::array<std::uint64_t, 4> words_at(const std::byte* bytes) {
    const auto word = [bytes](std::size_t index) {
      std::uint64_t value = 0;
      std::memcpy(&value, bytes + 8 * index, 8);
      return value;
    };
    return {word(0), word(1), word(2), word(3)};
  }

  // The wider loads of memcmp would wait for the narrow stores that have just made `bytes`.
  FERRY_DETAIL_INLINE static bool are_equal(const std::byte* known, const std::byte* bytes,
                                            std::size_t size) {
    const auto is_same_at = [&](std::size_t at) {
      const auto [a, b, c, d] = words_at(bytes + at);
      const auto [e, f, g, h] = words_at(known + at);
      return ((a ^ e) | (b ^ f) | (c ^ g) | (d ^ h)) == 0;
    };
    if (size == stretch) return is_same_at(0);
    for (std::size_t at = 0; at != size; at += stretch) {
      if (!is_same_at(at)) return false;
    }
    return true;
  }

  struct Bucket {
    std::uint32_t hash = 0;
    std::uint32_t number = absent;
  };

  void resize(std::size_t buckets) {
    buckets_.assign(buckets, {});
    last_bucket_ = buckets - 1;
  }

  void place(const Bucket& bucket) {
    std::size_t at = bucket.hash;
    while (buckets_[at & last_bucket_].number != absent) ++at;
    buckets_[at & last_bucket_] = bucket;
  }

  std::size_t key_size_;
  std::uint32_t size_ = 0;
  std::uint32_t indexed_ = 0;
  std::vector<std::byte> keys_;
  /// Open addressing, at most a quarter full.
  std::vector<Bucket> buckets_;
  std::size_t last_bucket_ = 0;
  /// It is kept for its capacity.
  std::vector<Bucket> old_buckets_;
};

}  // namespace ferry
