// How large a glTF file may be, and how one is refused.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace ferry::tool::scene::gltf {

/// Throws the reason why the file can't be loaded. load_gltf puts the file's name before it.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> reason, Args&&... args) {
  throw std::runtime_error(fmt::format(reason, std::forward<Args>(args)...));
}

struct Limit {
  std::uint64_t most;
  std::string_view unit;

  /// Call it before allocating: a few bytes of JSON can claim any size.
  void check(std::uint64_t amount) const {
    if (amount > most) refuse("it needs {} {}, and the limit is {}", amount, unit, most);
  }
};

/// Counts towards a limit that holds for the whole scene.
class Tally {
 public:
  explicit Tally(const Limit& limit) : limit_(limit) {}

  void add(std::uint64_t amount) { limit_.check(total_ += amount); }

 private:
  Limit limit_;
  std::uint64_t total_ = 0;
};

inline constexpr Limit file_limit{(1U << 31U) - 1, "bytes of files"};
inline constexpr Limit decoded_limit{(1U << 31U) - 1, "bytes of decompressed data"};
inline constexpr Limit nesting_limit{64, "levels of nested JSON"};
inline constexpr Limit vertex_limit{1U << 24U, "vertices"};
inline constexpr Limit index_limit{1U << 27U, "indices"};
inline constexpr Limit morph_limit{1U << 28U, "morph target displacements"};
inline constexpr Limit influence_limit{1U << 27U, "joint influences"};
inline constexpr Limit joint_limit{1U << 22U, "joints"};
inline constexpr Limit weight_limit{1U << 22U, "morph weights"};
inline constexpr Limit key_limit{1U << 26U, "numbers in animation keys"};
inline constexpr Limit deformed_vertex_limit{1U << 22U, "vertices that the animation deforms"};
inline constexpr Limit deforming_limit{1U << 24U, "displacements and influences that are animated"};
inline constexpr Limit light_limit{1U << 10U, "lights"};
inline constexpr Limit object_limit{1U << 22U, "objects"};
inline constexpr Limit drawn_limit{1ULL << 32U, "indices over all objects"};
inline constexpr Limit image_side_limit{1U << 14U, "pixels along one side of an image"};
inline constexpr Limit texel_limit{1U << 30U, "pixels of images"};

}  // namespace ferry::tool::scene::gltf
