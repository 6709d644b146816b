#pragma once

#include <ferry/shader/interface.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ferry {

/// What the instance index selects on the batch route: one record for each draw, in an array.
struct RecordLayout {
  /// One block's bytes, laid out inside as the shader declared them.
  struct Field {
    Slot block;
    std::uint32_t offset = 0;
  };

  /// Where the array is bound, as a read-only storage buffer.
  Slot slot;
  std::uint32_t stride = 0;
  /// By rising offset.
  std::vector<Field> fields;
};

/// Textures and samplers that move into one array of descriptors. A material's row has the element
/// of each, so rows that have one texture can share its descriptor.
struct TextureArray {
  Slot slot;
  std::vector<Slot> textures;
  /// Where in a row those elements start, as 32-bit numbers in the order of `textures`.
  std::uint32_t elements_offset = 0;
};

/// What the instance index selects where there is a material table.
struct DrawLink {
  std::uint32_t record;
  std::uint32_t material;
};

/// Lets draws of different materials merge: each has a link to its record and to its material.
struct MaterialTableLayout {
  /// Where the array of DrawLink is bound, as a read-only storage buffer.
  Slot links;
  /// A row for each material.
  RecordLayout rows;
  std::optional<TextureArray> array = {};
};

/// Lays the blocks at `blocks` end to end, each aligned as a storage buffer needs. The array takes
/// the lowest of their slots, or a free one if there is only a push block. Requires at least one
/// slot, and that `all` has a block at each.
[[nodiscard]] RecordLayout lay_out_record(const Interface& all, std::span<const Slot> blocks);

/// Gives `table` that array, and lengthens its rows by the elements of the textures.
void add_texture_array(const Interface& all, TextureArray array, MaterialTableLayout& table);

}  // namespace ferry
