// The part of a recorder that a draw touches when only its record or its material's row changed.
// Not public: it is in a header so that it inlines into the caller's loop, where the size of each
// struct is a constant. docs/contributing.md follows a draw through it.
#pragma once

#include <ferry/detail/mapped_copy.hpp>
#include <ferry/detail/name_key.hpp>
#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/mesh.hpp>
#include <ferry/plan/address.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace ferry {

struct MaterialVersion;
struct StoredPlace;

namespace detail {

/// The library's way into the private parts of the public handles.
struct Access;

/// A mesh as two machine words, which stay in registers. A Mesh that is built on the stack and then
/// loaded whole stalls until every store before it, to mapped memory too, has left the processor.
struct PackedMesh {
  FERRY_DETAIL_INLINE explicit constexpr PackedMesh(const Mesh& mesh)
      : range(mesh.count | std::uint64_t{mesh.first} << 32),
        base(static_cast<std::uint32_t>(mesh.vertex_offset) |
             static_cast<std::uint64_t>(mesh.source) << 32) {}

  constexpr PackedMesh(std::uint64_t range_word, std::uint64_t base_word)
      : range(range_word), base(base_word) {}

  [[nodiscard]] constexpr Mesh unpack() const {
    return {static_cast<std::uint32_t>(range), static_cast<std::uint32_t>(range >> 32),
            static_cast<std::int32_t>(base), static_cast<Mesh::Source>(base >> 32)};
  }

  /// Its source, and above that whatever the queue notes of a draw. They are 0 for a plain draw of
  /// indices, which the compiler can often see.
  [[nodiscard]] constexpr std::uint32_t marks() const {
    return static_cast<std::uint32_t>(base >> 32);
  }

  std::uint64_t range;
  std::uint64_t base;
};

/// Held-back draws of one mesh, whose instances are consecutive. The mesh's words lie apart, or GCC
/// would join them on the stack and load them whole.
struct DrawRun {
  [[nodiscard]] PackedMesh mesh() const { return {range, base}; }

  std::uint64_t range = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::uint64_t base = 0;
};

/// Materials that differ only in their row of the material table, and in one descriptor set of
/// their own, can take each other's place.
struct MaterialIndex {
  /// Stands for the layout and for which of the two the material has, and rises by one each time
  /// that the table grows. It is 0 for a material that has anything else.
  std::uint64_t key = 0;
  std::uint32_t row = 0;
  /// A bit for each block or texture of a row that the material does not have.
  std::uint32_t lacks = 0;
};

/// A material's own descriptor set or bind group.
struct OwnGroup {
  /// 0 unless the material has all that some program reads from the group.
  std::uint64_t handle = 0;
  /// A bit for each binding that it leaves unwritten.
  std::uint32_t lacks = 0;
  /// Of its contents, if draws that merge across materials read only the host's objects there.
  std::uint32_t hash = 0;
  /// Its first dynamic offset.
  std::uint32_t offset = 0;
  /// One more than its index among the layout's groups, so that 0 is none.
  std::uint32_t id = 0;
};

/// What a draw needs of a material. The Material itself has this, since following a pointer would
/// miss the caches for most draws.
struct MaterialRef {
  const MaterialVersion* version = nullptr;
  MaterialIndex index = {};
  /// Its one group, if all that it has besides a row is in that.
  OwnGroup group = {};
};

/// What a FrameValue holds. Nothing else of it may be followed unless its frame is the recorder's.
struct StoredValue {
  /// It stands for one frame of one context, and is new when an abandoned frame is begun again. It
  /// is 0 for no value.
  std::uint64_t frame = 0;
  const StoredPlace* place = nullptr;
  /// The address of the value's copy on the CPU, if its place has copies.
  std::uintptr_t copy = 0;
  /// Its record among those of the place.
  std::uint32_t index = 0;
};

/// The calls that read what a recorder was given.
enum class Call : std::uint8_t { draw, dispatch, prepare };

/// What must be seen to before the next draw. The descriptor sets have the upper half, so that the
/// masks of a draw fit into its instructions.
using Dirty = std::uint64_t;

namespace dirty {

inline constexpr std::uint32_t first_group_bit = 32;
inline constexpr Dirty groups = ~Dirty{0} << first_group_bit;
constexpr Dirty group(std::uint32_t number) { return Dirty{1} << (first_group_bit + number); }

inline constexpr Dirty material_row = Dirty{1} << 0;
inline constexpr Dirty push_constants = Dirty{1} << 1;
/// A draw without values can't just copy the record that set() gave.
inline constexpr Dirty standing_record = Dirty{1} << 2;
/// The shader's records or links are not those of the cursor, but a table's or a list's.
inline constexpr Dirty stream = Dirty{1} << 3;
inline constexpr Dirty full_queue = Dirty{1} << 4;
/// Some bindings hold the previous draw's arguments.
inline constexpr Dirty arguments = Dirty{1} << 5;
/// The program reads bound tables, which the host may edit without the recorder hearing of it.
inline constexpr Dirty tables = Dirty{1} << 6;
/// The bindings do not serve the material that set() gave, or the lack of one.
inline constexpr Dirty standing_material = Dirty{1} << 7;

/// The last call was skipped.
inline constexpr Dirty skipped = Dirty{1} << 11;
/// Draws are recorded at once, and join no queue. Only an inlined draw heeds it.
inline constexpr Dirty unmerged = Dirty{1} << 12;
/// The call is an error in the recorder's present state.
constexpr Dirty refuses(Call call) { return Dirty{1} << (8 + static_cast<int>(call)); }
inline constexpr Dirty refuses_all =
    refuses(Call::draw) | refuses(Call::dispatch) | refuses(Call::prepare);

/// The bits that a call must heed, given whether its arguments include the record and a material.
constexpr Dirty heeded_by(Call call, bool with_record, bool with_material) {
  return ~(refuses_all | unmerged | (with_record ? standing_record : 0) |
           (with_material ? standing_material : 0)) |
         refuses(call);
}

constexpr bool has_record(Dirty heeded) { return (heeded & standing_record) == 0; }
constexpr bool has_material(Dirty heeded) { return (heeded & standing_material) == 0; }

/// The bits that a draw heeds whose record lies elsewhere than at the cursor.
constexpr Dirty heeded_in_place(bool with_material) {
  return heeded_by(Call::draw, true, with_material) & ~stream;
}

}  // namespace dirty

/// A block of the per-draw record or of the material table's rows, as a C++ type finds it.
struct BlockField {
  static constexpr std::uint64_t no_type = UINT64_MAX;

  /// The id of the type that fills it as an argument, plus the count of the record's blocks. So one
  /// comparison also shows that a call's arguments are the whole record.
  std::uint64_t argument_type = no_type;
  /// The same, if it needs no `repack`.
  std::uint64_t verbatim_type = no_type;
  /// Null if the value's own bytes are the block's.
  const CopyPlan* repack = nullptr;
  /// In the record, and among the values that set() gave.
  std::uint32_t offset = 0;
  std::uint32_t standing_offset = 0;
  std::uint32_t block = 0;
  bool is_in_row = false;
  /// The id of the type that fills it by set(), unless other blocks have that type too.
  std::uint64_t set_type = no_type;
  /// The id of its type, and the name that it was declared by.
  std::uint64_t type = no_type;
  NameKey name = {};
  /// As Resolved::block_key.
  std::uint64_t key = 0;
};

/// Indexed by the low bits of HostType::id. A field whose place is taken is left out, and its draws
/// are not inlined. There are so many places that this befalls one pair of types in 256.
using BlockFields = std::array<BlockField, 256>;
inline constexpr BlockFields no_block_fields{};

struct DrawCursor {
  /// Links wait on the CPU, since small stores between the records would reach the GPU in parts.
  static constexpr std::uint32_t buffered_links = 1024;

  Dirty dirty = dirty::refuses_all | dirty::unmerged;

  /// These are the blocks that the program in use reads.
  const BlockFields* fields = &no_block_fields;
  /// If its record has just one of them, these are that block's `verbatim_type` and its address in
  /// record 0. The usual draw then needs no table.
  std::uint64_t sole_type = BlockField::no_type;
  std::uintptr_t sole_field = 0;

  /// Draws take the records from `record` up to `record_end`. While there is one, nothing that a
  /// draw does moves it, so the draw may write it first.
  std::uint32_t record = 0;
  std::uint32_t record_end = 0;
  std::uint32_t stride = 0;
  /// The address of record 0, which may lie outside the memory that the present ones are in.
  std::uintptr_t records = 0;
  /// Null without a material table. With one, a draw's instance is the index of its link, which is
  /// that of its record plus `link_offset`.
  std::uint64_t* links = nullptr;
  std::uint32_t link_offset = 0;
  std::uint32_t links_end = 0;
  /// How many instances of a draw one record can serve.
  std::uint32_t most_instances = 0;

  /// As StoredValue::frame, and never 0.
  std::uint64_t frame = UINT64_MAX;
  /// The stored values that are the shader's records at present, and those that the program in use
  /// takes from their copies.
  const StoredPlace* stored_in_place = nullptr;
  const StoredPlace* stored_copied = nullptr;

  /// Whether the record that set() gave is still the one that is bound. Never so on the batch
  /// route.
  bool is_standing_bound = false;
  /// The queue's newest run, and the last that it has room for.
  DrawRun* run = nullptr;
  const DrawRun* last_run = nullptr;
  /// The marks of all the queue's runs together.
  std::uint32_t marks = 0;

  /// The values that set() gave, the record among them, and for each block the `material_epoch` in
  /// which it was given.
  std::byte* standing = nullptr;
  const std::byte* standing_record = nullptr;
  std::uint32_t record_size = 0;
  std::uint64_t* given_in = nullptr;

  /// The material that set() gave, and its row. Each such call begins an epoch, and a value
  /// overrides the material's if it was given in the present one.
  MaterialRef material = {};
  std::uint32_t standing_row = 0;
  std::uint64_t material_epoch = 0;

  /// The argument that the bindings serve, and the row of the last call that changed them.
  const void* applied_argument = nullptr;
  std::uint32_t applied_row = 0;
  /// Any other material can take its place if it is only a row, in the material buffer that is
  /// bound, with the parts that the program reads.
  std::uint32_t row_reads = 0;
  std::uint64_t first_key = 0;
  std::uint64_t key_count = 0;

  [[nodiscard]] FERRY_DETAIL_INLINE bool merges() const { return (dirty & dirty::unmerged) == 0; }

  [[nodiscard]] FERRY_DETAIL_INLINE bool selects(const MaterialIndex& index) const {
    return index.key - first_key < key_count && (index.lacks & row_reads) == 0;
  }

  template <class T>
  [[nodiscard]] FERRY_DETAIL_INLINE const BlockField& field_for() const {
    return fields->data()[host_type<T>.id % std::tuple_size_v<BlockFields>];
  }

  [[nodiscard]] FERRY_DETAIL_INLINE const BlockField& field_for(const Resolved& block) const {
    return fields->data()[block.whole_type % std::tuple_size_v<BlockFields>];
  }

  /// Whether all but the record is bound for a call whose material is `used`. If so, `row` is its
  /// row in the material table. That is a whole word, since GCC would spill half of one and load
  /// all of it, which stalls.
  FERRY_DETAIL_INLINE bool is_bound(Dirty heeded, const MaterialRef& used,
                                    std::uint64_t& row) const {
    if (!dirty::has_material(heeded)) {
      row = standing_row;
    } else if (selects(used.index)) [[likely]] {
      row = used.index.row;
    } else {
      row = applied_row;
      if (used.version != applied_argument) return false;
    }
    return (dirty & heeded) == 0;
  }

  [[nodiscard]] FERRY_DETAIL_INLINE std::byte* next_record() const {
    return reinterpret_cast<std::byte*>(records + std::uintptr_t{record} * stride);
  }

  [[nodiscard]] FERRY_DETAIL_INLINE std::byte* next_sole_field() const {
    return reinterpret_cast<std::byte*>(sole_field + std::uintptr_t{record} * stride);
  }

  /// Copies the record that set() gave.
  FERRY_DETAIL_INLINE void write_standing(std::byte* to) const {
    copy_vectors(to, standing_record, record_size);
  }

  template <class T>
  FERRY_DETAIL_INLINE static void write(const CopyPlan* repack, std::byte* block, const T& value) {
    const void* const bytes = &value;
    prefetch_later(bytes, sizeof(T));
    if (repack != nullptr) [[unlikely]] {
      return repack->pack_padded(block, bytes);
    }
    std::memcpy(block, bytes, sizeof(T));
    // A hole would keep the processor from writing mapped memory in whole lines.
    if constexpr (sizeof(T) % 16 != 0) std::memset(block + sizeof(T), 0, 16 - sizeof(T) % 16);
  }

  FERRY_DETAIL_INLINE static void write(const CopyPlan* repack, std::byte* block,
                                        const Bytes& value) {
    const std::size_t size = value.block.resolved().size;
    prefetch_later(value.bytes.data(), size);
    if (repack != nullptr) [[unlikely]] {
      return repack->pack_padded(block, value.bytes.data());
    }
    if (size % 16 == 0) return copy_vectors(block, value.bytes.data(), size);
    std::array<std::byte, 16> last{};
    std::memcpy(last.data(), value.bytes.data() + size - size % 16, size % 16);
    copy_vectors(block, value.bytes.data(), size - size % 16);
    std::memcpy(block + size - size % 16, last.data(), last.size());
  }

  /// Takes a value for all later draws. Returns false, having done nothing, if it may override a
  /// part of a material.
  template <class T>
  FERRY_DETAIL_INLINE bool set(const BlockField& field, const T& value) {
    if (field.is_in_row) {
      if (material.version != nullptr) return false;
      dirty |= dirty::material_row;
    }
    const CopyPlan* const repack = field.repack;
    std::byte* const block = standing + field.standing_offset;
    given_in[field.block] = material_epoch;
    is_standing_bound = false;
    write(repack, block, value);
    return true;
  }

  /// Takes the next record, links it to `row`, and returns the draw's instance. The row is
  /// loaded only if there are links.
  template <class Row>
  FERRY_DETAIL_INLINE std::uint32_t take_record(const Row& row) {
    const std::uint32_t taken = record++;
    if (links == nullptr) return taken;
    const std::uint32_t instance = taken + link_offset;
    links[instance % buffered_links] = taken | std::uint64_t{row} << 32;
    return instance;
  }

  [[nodiscard]] FERRY_DETAIL_INLINE bool can_link() const {
    return links == nullptr || record + link_offset != links_end;
  }

  /// Returns the instance for a draw of a record that is not the cursor's. Requires can_link().
  FERRY_DETAIL_INLINE std::uint32_t link(std::uint32_t placed, std::uint64_t row) {
    if (links == nullptr) return placed;
    const std::uint32_t instance = record + link_offset++;
    links[instance % buffered_links] = placed | row << 32;
    return instance;
  }

  /// Holds back a draw. Requires that the queue is not full.
  FERRY_DETAIL_INLINE void enqueue(PackedMesh mesh, std::uint32_t instance) {
    DrawRun* const last = run;
    if (last->range == mesh.range && last->base == mesh.base && last->end == instance) {
      last->end = instance + 1;
      return;
    }
    DrawRun* const next = run = last + 1;
    next->range = mesh.range;
    next->first = instance;
    next->base = mesh.base;
    next->end = instance + 1;
    marks |= mesh.marks();
    if (next == last_run) [[unlikely]] {
      dirty |= dirty::full_queue;
    }
  }
};

/// The cursor of a recorder that has finished. It refuses every call, and so is never written.
inline constexpr DrawCursor closed_cursor{};

}  // namespace detail
}  // namespace ferry
