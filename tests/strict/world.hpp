// A random device, with families of programs on random routes.
#pragma once

#include <random>

#include "strict/rig.hpp"

namespace ferry::test {

/// A second per-draw block.
struct Tint {
  std::uint32_t id;
  std::uint32_t last = ~id;
};
FERRY_FIELDS(Tint, id, last);

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  /// The standard's distributions differ between libraries, and a seed must mean the same in all.
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(engine_() % limit); }
  bool one_in(std::size_t chances) { return below(chances) == 0; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

struct Member {
  Pipeline pipeline;
  std::size_t family;
  Slot map_slot;
  bool host_draws;
  std::vector<std::string> reads;
};

/// The programs of a family, with their resources in several sets or all in one. Each reads some of
/// "camera", "list", "material", "object", "tint" and the texture "map".
struct Cast {
  explicit Cast(bool one_set);

  Slot map_slot;
  std::vector<std::vector<std::vector<std::uint32_t>>> spirv;
  std::vector<std::vector<std::string>> reads;
};

fake::Config random_device(Dice& dice);

/// A device, its programs and the host's objects.
struct World {
  World(Dice& dice, fake::Config config, const std::vector<Cast>& casts);

  template <class Handle>
  [[nodiscard]] Ids identity(Handle handle) const {
    return {static_cast<std::uint32_t>(rig.driver.id_of(handle))};
  }

  Rig rig;
  std::vector<Member> members;
  std::array<vk::Texture, 2> textures{rig.texture(), rig.texture()};
  VkBuffer geometry = rig.driver.create_buffer(fake::Bytes(64));
  std::uint32_t next_id = 100;

 private:
  /// Returns false if the dice chose routes that can't serve together.
  bool add_family(Dice& dice, const Cast& cast, std::size_t family);
};

}  // namespace ferry::test
