// The ways in which a host can fill a random block.
#pragma once

#include <functional>
#include <span>

#include "c/vulkan_rig.hpp"
#include "random/random_value.hpp"

namespace ferry::test {

/// A second block, which shares a record with the random one on the batch route.
struct Guard {
  std::uint32_t word;
};
FERRY_FIELDS(Guard, word);

/// What a filler is to draw: each value with its mesh, the first half of them in a batch. In each
/// half, the first draw takes the general path, and the others may take the inlined one.
struct Job {
  const HostType& type;
  std::vector<ShaderCode> stages;
  Slot slot;
  Route route = Route::automatic;
  Slot guard_slot;
  Route guard_route = Route::uniform;
  /// Whether each draw is given its guard. If not, the first is set once.
  bool guard_per_draw = false;
  std::vector<Mesh> meshes = {};
  std::vector<RandomValue> values = {};
  std::vector<Guard> guards = {};
};

/// Each returns the picture, or the error that refused its program.
using Filler = Result<Picture> (*)(CRig& rig, const Job& job);

/// As a C++ struct.
Result<Picture> fill_by_struct(CRig& rig, const Job& job);

/// The rest need a type with no enum. These two give bytes, for a type that was built at run time.
Result<Picture> fill_by_type(CRig& rig, const Job& job);
Result<Picture> fill_by_c_type(CRig& rig, const Job& job);

/// These two declare no type, and set each member that the program lists by its path: as bytes in
/// C++, and as numbers in C. They need shaders with names, and a block with no runtime array.
Result<Picture> fill_by_paths(CRig& rig, const Job& job);
Result<Picture> fill_by_c_paths(CRig& rig, const Job& job);

}  // namespace ferry::test
