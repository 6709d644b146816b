#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace ferry {

/// Numbers keys of one size in the order of their arrival, and finds them again by their bytes: the
/// contents of descriptor sets, or rows of materials. It keeps its capacity when it is cleared.
class ContentIndex {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  /// `key_size` is a multiple of 8.
  explicit ContentIndex(std::size_t key_size) : key_size_(key_size) { assert(key_size % 8 == 0); }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] const std::byte* key(std::uint32_t number) const {
    return keys_.data() + number * key_size_;
  }
  [[nodiscard]] bool has_at(std::uint32_t number, const std::byte* bytes) const {
    return number < size_ && (key_size_ == 0 || std::memcmp(key(number), bytes, key_size_) == 0);
  }

  /// The multiplications do not wait for each other, as those of a chained hash would.
  [[nodiscard]] std::uint32_t hash(const std::byte* bytes) const {
    std::uint64_t sum = 0;
    std::uint64_t factor = 0x9e3779b97f4a7c15;
    for (std::size_t at = 0; at != key_size_; at += 8, factor += 0x632be59bd9b4e01a) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes + at, 8);
      sum += (word ^ word >> 29) * factor;
    }
    return static_cast<std::uint32_t>((sum ^ sum >> 32) * factor >> 32);
  }

  [[nodiscard]] std::uint32_t find(const std::byte* bytes, std::uint32_t hashed) const {
    if (size_ == 0) return absent;
    for (std::size_t at = hashed;; ++at) {
      const Bucket& bucket = buckets_[at & (buckets_.size() - 1)];
      if (bucket.number == absent || (bucket.hash == hashed && has_at(bucket.number, bytes)))
        return bucket.number;
    }
  }

  /// Adds a key that it does not have, under the number size().
  void add(const std::byte* bytes, std::uint32_t hashed) {
    if (2 * std::size_t{size_} >= buckets_.size()) {
      std::vector<Bucket> old(std::max<std::size_t>(2 * buckets_.size(), 16));
      old.swap(buckets_);
      for (const Bucket& bucket : old) {
        if (bucket.number != absent) place(bucket);
      }
    }
    keys_.insert(keys_.end(), bytes, bytes + key_size_);
    place({hashed, size_++});
  }

  void clear() {
    if (size_ != 0) std::ranges::fill(buckets_, Bucket{});
    keys_.clear();
    size_ = 0;
  }

  /// Gives back its capacity too.
  void release() { *this = ContentIndex(key_size_); }

 private:
  struct Bucket {
    std::uint32_t hash = 0;
    std::uint32_t number = absent;
  };

  void place(const Bucket& bucket) {
    std::size_t at = bucket.hash;
    while (buckets_[at & (buckets_.size() - 1)].number != absent) ++at;
    buckets_[at & (buckets_.size() - 1)] = bucket;
  }

  std::size_t key_size_;
  std::uint32_t size_ = 0;
  std::vector<std::byte> keys_;
  /// Open addressing, at most half full.
  std::vector<Bucket> buckets_;
};

}  // namespace ferry
