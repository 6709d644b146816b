#pragma once

#include <ferry/shader/interface.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ferry {

/// Where one draw's runtime array lies among those of all draws, which share the block's own slot.
/// The numbers are indices into that longer array.
struct ArraySpan {
  std::uint32_t first;
  std::uint32_t length;
  /// What an index past the end reads. For an empty array it is an element of zeros.
  std::uint32_t last;
};

/// Lets the instance index select a record, and still tell the shader its own instance.
///
/// An index without `flag` selects as usual, and is instance 0. One with it has what selects in its
/// middle bits, and in its low bits a number below `chunk`. The record has the rest, so a draw
/// takes one record for each `chunk` instances.
struct InstanceStart {
  static constexpr std::uint32_t chunk_bits = 10;
  static constexpr std::uint32_t chunk = 1U << chunk_bits;
  static constexpr std::uint32_t flag = 1U << 30;
  /// So many records or links can be selected.
  static constexpr std::uint32_t most_selected = flag >> chunk_bits;

  /// The instance for which the low bits are 0, and the first of the whole draw.
  std::uint32_t first;
  std::uint32_t base;
};

/// What the instance index selects on the batch route: one record for each draw, in an array.
struct RecordLayout {
  /// One block's bytes, laid out inside as the shader declared them.
  struct Field {
    Slot block;
    std::uint32_t offset = 0;
    /// If the block ends in a runtime array, the record has only the members before that, and at
    /// this offset an ArraySpan.
    std::optional<std::uint32_t> span = {};
  };

  /// Where the array is bound, as a read-only storage buffer.
  Slot slot;
  std::uint32_t stride = 0;
  /// By rising offset.
  std::vector<Field> fields;
  /// The offset of an InstanceStart, which follows the fields. Without one, a vertex stage finds
  /// itself in instance 0 of every draw.
  std::optional<std::uint32_t> instances = {};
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
/// the lowest slot of a uniform block among them, or else a free one. Requires that `all` has a
/// block at each.
[[nodiscard]] RecordLayout lay_out_record(const Interface& all, std::span<const Slot> blocks);

/// These two lengthen `record`: by more such blocks, and then by an InstanceStart.
void add_fields(const Interface& all, std::span<const Slot> blocks, RecordLayout& record);
void add_instance_start(const Interface& all, RecordLayout& record);

/// Gives `table` that array, and lengthens its rows by the elements of the textures.
void add_texture_array(const Interface& all, TextureArray array, MaterialTableLayout& table);

}  // namespace ferry
