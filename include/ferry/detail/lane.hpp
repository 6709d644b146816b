// The hot path of a draw. Not public: it is in a header so that it inlines into the caller's loop,
// where the size of each struct is a constant.
//
// The first draw of a loop takes the general path, which checks everything and then opens the lane
// for that list of argument types. Each later draw with the same types is a copy and an increment,
// until any other call closes the lane or its page runs out.
#pragma once

#include <ferry/layout/copy_plan.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/mesh.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(_MSC_VER)
#define FERRY_DETAIL_NOINLINE __declspec(noinline)
#else
#define FERRY_DETAIL_NOINLINE __attribute__((noinline))
#endif

namespace ferry::detail {

/// A value with its type.
struct Value {
  const HostType* type;
  const void* data;
};

/// Its address stands for one list of argument types.
template <class... Values>
inline constexpr std::array<const HostType*, sizeof...(Values)> signature{&host_type<Values>...};

/// A mesh as two machine words, which stay in registers. A Mesh that is built on the stack member
/// by member and then loaded whole stalls until every store before it, to mapped memory too, is
/// out.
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

/// Consecutive instances that are drawn with one mesh.
struct Run {
  PackedMesh mesh{Mesh{}};
  std::uint32_t first_record = 0;
  /// A lane sets it only when it starts the next run.
  std::uint32_t end_record = 0;
};

/// All that a lane needs of a material that is wholly in a row of a material table. The Material
/// itself has it, since a pointer to follow would miss the caches for most draws.
struct MaterialTicket {
  /// Stands for the table, and rises by one each time that it grows. 0 is no ticket.
  std::uint64_t key = 0;
  std::uint64_t row = 0;
};

template <class T>
inline constexpr bool has_ticket = false;

// Values usually come from an array, and stores to mapped memory keep the processor from running
// far enough ahead to fetch them in time. Where the guess is wrong, it costs a cycle or two.
inline void prefetch_later([[maybe_unused]] const void* value, [[maybe_unused]] std::size_t size) {
#if defined(__GNUC__)
  constexpr std::uintptr_t distance = 4096;
  for (std::uintptr_t line = 0; line < size && line < 256; line += 64) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(value) + distance + line));
  }
#endif
}

struct Lane {
  static constexpr std::size_t max_arguments = 4;

  struct Argument {
    /// If not null, the argument is not written; the lane serves while it equals these bytes.
    const std::byte* repeated = nullptr;
    /// Else how it is written, and where in the record.
    const CopyPlan* plan = nullptr;
    bool repacks = false;
    /// Not written at all: the draw that follows at once takes it from `borrowed`.
    bool is_borrowed = false;
    std::uint32_t offset = 0;
  };

  /// For a material among the arguments, where there is a material table.
  struct Materials {
    /// Each draw's row, from `first` on; null if all have the same.
    std::uint32_t* rows = nullptr;
    /// The row of the material that is `repeated`.
    std::uint32_t repeated_row = 0;
    /// Any other will do whose ticket has one of these keys.
    std::uint64_t first_key = 0;
    std::uint64_t keys = 0;
  };

  /// The signature that it serves; null while it is closed.
  const void* open_for = nullptr;
  /// The same if draws merge and no value needs repacking, so that a draw makes no call; else null.
  const void* merges_verbatim_for = nullptr;
  /// The record of instance `first`. Draws take the instances from `next` up to `end`.
  std::byte* records = nullptr;
  std::uint32_t stride = 0;
  std::uint32_t first = 0;
  std::uint32_t next = 0;
  std::uint32_t end = 0;
  /// The run being extended, with room behind it up to `last_run`. Null if draws don't merge.
  Run* run = nullptr;
  const Run* last_run = nullptr;
  Materials materials;
  std::array<Argument, max_arguments> arguments{};
  bool writes_several = false;
  const void* borrowed = nullptr;

  [[nodiscard]] std::byte* next_record() const {
    return records + std::size_t{next - first} * stride;
  }

  /// Writes the next record. Returns false, having done nothing, if the lane can't serve.
  /// With `Verbatim`, it serves only what merges_verbatim_for names.
  template <bool Verbatim, class... Values>
  bool write(const Values&... values) {
    if constexpr (sizeof...(Values) == 0 || sizeof...(Values) > max_arguments) {
      return false;
    } else {
      if ((Verbatim ? merges_verbatim_for : open_for) != &signature<Values...> || next == end)
        return false;
      // A lane writes at least one argument, so a lone one is never a repeated one.
      constexpr bool several = sizeof...(Values) > 1;
      const Argument* argument = arguments.data();
      if (several && !(accepts(*argument++, values) && ...)) return false;

      std::byte* const record = next_record();
      argument = arguments.data();
      (store<Verbatim, several>(*argument++, record, values), ...);
      return true;
    }
  }

  /// Adds the record just written to the pending draws. Requires `run`.
  void merge(PackedMesh mesh) {
    const std::uint32_t record = next++;
    Run* const last = run;
    if (last->mesh == mesh) return;
    // In this order GCC stores the words from their registers, rather than join them on the stack.
    last->end_record = record;
    last[1].mesh.range = mesh.range;
    run = last + 1;
    last[1].first_record = record;
    last[1].mesh.base = mesh.base;
    if (last + 1 == last_run) end = record + 1;
  }

  /// Repeats the draw just made for some of `count` more values of its first argument, which lie
  /// `size` bytes apart. Returns for how many. Requires that it is open for that draw.
  std::size_t write_each(const std::byte* values, std::size_t size, std::size_t count);

 private:
  template <class T>
  static bool is_unchanged(const Argument& argument, const T& value) {
    // Padding can only make equal values seem unequal, which costs a trip on the general path.
    const void* const bytes = &value;
    return argument.repeated == nullptr || std::memcmp(argument.repeated, bytes, sizeof(T)) == 0;
  }

  template <class T>
  [[nodiscard]] bool accepts(const Argument& argument, const T& value) const {
    if constexpr (has_ticket<T>) {
      if (materials.rows != nullptr) {
        const MaterialTicket ticket = value.ticket();
        const bool is_bound = ticket.key - materials.first_key < materials.keys;
        materials.rows[next - first] =
            is_bound ? static_cast<std::uint32_t>(ticket.row) : materials.repeated_row;
        if (is_bound) return true;
      }
    }
    return is_unchanged(argument, value);
  }

  template <bool Verbatim, bool MayRepeat, class T>
  void store(const Argument& argument, std::byte* record, const T& value) {
    if constexpr (!has_ticket<T>) {
      if (MayRepeat && argument.repeated != nullptr) return;
      const void* const bytes = &value;
      std::byte* const block = record + argument.offset;
      prefetch_later(bytes, sizeof(T));
      if (!Verbatim && argument.is_borrowed) {
        borrowed = bytes;
      } else if (Verbatim || !argument.repacks) {
        std::memcpy(block, bytes, sizeof(T));
        // A hole would keep the processor from writing mapped memory in whole lines.
        if constexpr (sizeof(T) % 16 != 0) std::memset(block + sizeof(T), 0, 16 - sizeof(T) % 16);
      } else {
        argument.plan->pack_padded(block, bytes);
      }
    }
  }
};

}  // namespace ferry::detail
