// The blocks that most device tests draw with.
#pragma once

#include "vulkan/rig.hpp"

namespace ferry::test {

struct Object {
  int row;
  Pixel value;
};
FERRY_FIELDS(Object, row, value);

struct Surface {
  Pixel tint;
};
FERRY_FIELDS(Surface, tint);

inline const std::string object_block =
    "layout(set = 1, binding = 0) uniform Object { int row; vec4 value; } object;\n";
inline const std::string surface_block =
    "layout(set = 0, binding = 0) uniform Surface { vec4 tint; } surface;\n";

/// The object of draw `index`: the draws take the rows in turn, each with a value of its own.
inline Object numbered(std::uint32_t index) {
  const auto number = static_cast<float>(index);
  return {static_cast<int>(index % Picture::height), {number, number + 0.5F, -number, 1}};
}

/// Expects each row's first `pixels` to hold the value of the last of `draws` that kept it.
inline void expect_numbered(const Picture& picture, std::uint32_t draws, std::size_t pixels = 1) {
  std::vector<Pixel> last(Picture::height, undrawn);
  for (std::uint32_t i = 0; i < draws; ++i) last[i % Picture::height] = numbered(i).value;
  for (std::uint32_t y = 0; y < Picture::height; ++y) {
    EXPECT_EQ(picture.row(y, pixels), Row(pixels, last[y])) << "row " << y;
  }
}

}  // namespace ferry::test
