// The part of a recorder that a draw touches when only its record or its material's row changed.
// Not public: it is in a header so that it inlines into the caller's loop, where the size of each
// struct is a constant. docs/contributing.md follows a draw through it.
#pragma once

#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/mesh.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace ferry {

struct MaterialVersion;

namespace detail {

/// The library's way into the private parts of the public handles.
struct Access;

/// A value with its type.
struct Value {
  const HostType* type;
  const void* data;
};

/// A mesh as two machine words, which stay in registers. A Mesh that is built on the stack and then
/// loaded whole stalls until every store before it, to mapped memory too, has left the processor.
struct PackedMesh {
  explicit constexpr PackedMesh(const Mesh& mesh)
      : range(mesh.count | std::uint64_t{mesh.first} << 32),
        base(static_cast<std::uint32_t>(mesh.vertex_offset) |
             static_cast<std::uint64_t>(mesh.source) << 32) {}

  [[nodiscard]] constexpr Mesh unpack() const {
    return {static_cast<std::uint32_t>(range), static_cast<std::uint32_t>(range >> 32),
            static_cast<std::int32_t>(base), static_cast<Mesh::Source>(base >> 32)};
  }

  friend bool operator==(const PackedMesh&, const PackedMesh&) = default;

  std::uint64_t range;
  std::uint64_t base;
};

/// Held-back draws of one mesh, whose instances are consecutive.
struct DrawRun {
  PackedMesh mesh{Mesh{}};
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// Where a material is in its material table. The Material itself has this, since following a
/// pointer would miss the caches for most draws.
struct MaterialIndex {
  /// Stands for the table, and rises by one each time that the table grows. It is 0 unless the row
  /// holds all of the material.
  std::uint64_t table = 0;
  std::uint32_t row = 0;
  /// A bit for each block or texture of a row that the material does not have.
  std::uint32_t lacks = 0;
};

struct MaterialRef {
  const MaterialVersion* version = nullptr;
  MaterialIndex index = {};
};

/// The calls that read what a recorder was given.
enum class Call : std::uint8_t { draw, dispatch, prepare };

/// What must be seen to before the next draw. Bit N below 32 stands for descriptor set N.
using Dirty = std::uint64_t;

namespace dirty {

inline constexpr Dirty groups = UINT32_MAX;
inline constexpr Dirty material_row = Dirty{1} << 32;
inline constexpr Dirty push_constants = Dirty{1} << 33;
/// A draw without values can't just copy the record that set() gave.
inline constexpr Dirty standing_record = Dirty{1} << 34;
/// The shader's records or links are not those of the cursor, but a table's or a list's.
inline constexpr Dirty stream = Dirty{1} << 35;
inline constexpr Dirty full_queue = Dirty{1} << 36;
/// Some bindings hold the previous draw's arguments.
inline constexpr Dirty arguments = Dirty{1} << 37;
/// The program reads bound tables, which the host may edit without the recorder hearing of it.
inline constexpr Dirty tables = Dirty{1} << 38;

/// The call is an error in the recorder's present state.
constexpr Dirty refuses(Call call) { return Dirty{1} << (40 + static_cast<int>(call)); }
inline constexpr Dirty refuses_all =
    refuses(Call::draw) | refuses(Call::dispatch) | refuses(Call::prepare);

}  // namespace dirty

/// One block of the per-draw record, as a C++ type finds it.
struct RecordField {
  static constexpr std::uint64_t no_type = UINT64_MAX;

  /// The id of the type that fills it as an argument, and by set(). The second is `no_type` if
  /// other blocks have that type too.
  std::uint64_t argument_type = no_type;
  std::uint64_t set_type = no_type;
  /// Null if the value's own bytes are the block's.
  const CopyPlan* repack = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t block = 0;
};

/// Indexed by the low bits of HostType::id. A field whose place is taken is simply left out.
using RecordFields = std::array<RecordField, 16>;
inline constexpr RecordFields no_record_fields{};

/// Values usually come from an array, and stores to mapped memory keep the processor from running
/// far enough ahead to fetch them in time. Where the guess is wrong, it costs a cycle or two.
inline void prefetch_later([[maybe_unused]] const void* value, [[maybe_unused]] std::size_t size) {
#if defined(__GNUC__)
  constexpr std::uintptr_t distance = 4096;
  for (std::uintptr_t line = 0; line < size && line < 256; line += 64) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(value) + distance + line));
  }
#endif
}

/// Copies a multiple of 16 bytes. Blocks are so small that a call of memcpy would cost more.
inline void copy_vectors(std::byte* to, const std::byte* from, std::size_t size) {
  for (std::size_t at = 0; at != size; at += 16) {
    std::memcpy(to + at, from + at, 16);
#if defined(__GNUC__)
    __asm__("");  // This keeps the compiler from turning the loop back into that call.
#endif
  }
}

struct DrawCursor {
  /// Links wait on the CPU, since small stores between the records would reach the GPU in parts.
  static constexpr std::uint32_t buffered_links = 1024;

  Dirty dirty = dirty::refuses_all;

  /// The blocks of the record that the program in use reads.
  const RecordFields* fields = &no_record_fields;
  std::uint32_t field_count = 0;

  /// Draws take the records from `record` up to `record_end`.
  std::uint32_t record = 0;
  std::uint32_t record_end = 0;
  std::uint32_t stride = 0;
  std::byte* records = nullptr;
  /// Null without a material table. With one, a draw's instance is the index of its link, which is
  /// that of its record plus `link_offset`.
  std::uint64_t* links = nullptr;
  std::uint32_t link_offset = 0;

  /// Whether draws join the queue, or else are recorded at once.
  bool merges = false;
  /// Whether the record that set() gave is still the one that is bound. Never so on the batch
  /// route.
  bool is_standing_bound = false;
  /// The queue's newest run, and the last that it has room for.
  DrawRun* run = nullptr;
  const DrawRun* last_run = nullptr;

  /// The record that set() gave, and for each block the `material_epoch` in which it was given.
  std::byte* standing_record = nullptr;
  std::uint32_t record_size = 0;
  std::uint64_t* given_in = nullptr;

  /// The material that set() gave. Each such call begins an epoch, and a value overrides the
  /// material's if it was given in the present one.
  MaterialRef material = {};
  std::uint64_t material_epoch = 0;

  /// The material that the bindings serve, as an argument or as set() gave it, and its row.
  const void* applied_argument = nullptr;
  const void* applied_standing = nullptr;
  std::uint32_t applied_row = 0;
  /// Any other material can take its place if its row is in the material buffer that is bound, and
  /// has the parts that the program reads.
  std::uint32_t row_reads = 0;
  std::uint64_t first_table = 0;
  std::uint64_t table_count = 0;

  [[nodiscard]] bool selects(const MaterialIndex& index) const {
    return index.table - first_table < table_count && (index.lacks & row_reads) == 0;
  }

  template <class T>
  [[nodiscard]] const RecordField& field_for() const {
    return (*fields)[host_type<T>.id % std::tuple_size_v<RecordFields>];
  }

  /// Whether a call with `argument` (or else the standing material) needs no more than a record.
  /// If so, `row` is its row in the material table.
  bool is_ready(Dirty heeded, const MaterialRef* argument, std::uint32_t& row) const {
    const MaterialRef& wanted = argument != nullptr ? *argument : material;
    if (selects(wanted.index)) {
      row = wanted.index.row;
      heeded &= ~dirty::material_row;
    } else {
      row = applied_row;
      if (wanted.version != (argument != nullptr ? applied_argument : applied_standing))
        return false;
    }
    return (dirty & heeded) == 0 && record != record_end;
  }

  [[nodiscard]] std::byte* next_record() const { return records + std::size_t{record} * stride; }

  template <class T>
  static void write(const RecordField& field, std::byte* to_record, const T& value) {
    std::byte* const block = to_record + field.offset;
    const void* const bytes = &value;
    prefetch_later(bytes, sizeof(T));
    if (field.repack != nullptr) [[unlikely]] {
      return field.repack->pack_padded(block, bytes);
    }
    std::memcpy(block, bytes, sizeof(T));
    // A hole would keep the processor from writing mapped memory in whole lines.
    if constexpr (sizeof(T) % 16 != 0) std::memset(block + sizeof(T), 0, 16 - sizeof(T) % 16);
  }

  /// Takes the record that was just written, links it to `row`, and returns the draw's instance.
  std::uint32_t take_record(std::uint32_t row) {
    const std::uint32_t taken = record++;
    const std::uint32_t instance = taken + link_offset;
    if (links != nullptr) links[instance % buffered_links] = taken | std::uint64_t{row} << 32;
    return instance;
  }

  /// Holds back a draw. Requires that the queue is not full.
  void enqueue(PackedMesh mesh, std::uint32_t instance) {
    DrawRun* last = run;
    if (last->mesh != mesh || last->end != instance) {
      run = ++last;
      // In this order GCC stores the words from their registers, rather than join them on the
      // stack.
      last->mesh.range = mesh.range;
      last->first = instance;
      last->mesh.base = mesh.base;
      if (last == last_run) dirty |= dirty::full_queue;
    }
    last->end = instance + 1;
  }
};

/// The cursor of a recorder that has finished. It refuses every call, and so is never written.
inline constexpr DrawCursor closed_cursor{};

}  // namespace detail
}  // namespace ferry
