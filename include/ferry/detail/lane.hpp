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

namespace ferry::detail {

/// A value with its type.
struct Value {
  const HostType* type;
  const void* data;
};

/// Its address stands for one list of argument types.
template <class... Values>
inline constexpr std::array<const HostType*, sizeof...(Values)> signature{&host_type<Values>...};

/// Consecutive records that are drawn with one mesh. It ends where the next run starts.
struct Run {
  Mesh mesh;
  std::uint32_t first_record;
};

struct Lane {
  static constexpr std::size_t max_arguments = 4;

  struct Argument {
    /// If not null, the argument is not written; the lane serves while it equals these bytes.
    const std::byte* repeated = nullptr;
    /// Null if the value is copied verbatim.
    const CopyPlan* repack = nullptr;
    std::uint32_t offset = 0;
  };

  /// Null while the lane is closed.
  const void* open_for = nullptr;
  /// Record `next` is at `records + next * stride`.
  std::byte* records = nullptr;
  std::uint32_t stride = 0;
  std::uint32_t next = 0;
  std::uint32_t end = 0;
  /// The run being extended, with room behind it until `end`. Null if draws don't merge.
  Run* run = nullptr;
  std::array<Argument, max_arguments> arguments{};

  /// Writes the next record. Returns false, having done nothing, if the lane can't serve.
  template <class... Values>
  bool write(const Values&... values) {
    if constexpr (sizeof...(Values) == 0 || sizeof...(Values) > max_arguments) {
      return false;
    } else {
      if (open_for != &signature<Values...> || next == end) return false;
      // A lane writes at least one argument, so a lone one is never a repeated one.
      constexpr bool several = sizeof...(Values) > 1;
      const Argument* argument = arguments.data();
      if (several && !(is_unchanged(*argument++, values) && ...)) return false;

      std::byte* const record = records + std::size_t{next} * stride;
      argument = arguments.data();
      (store<several>(*argument++, record, values), ...);
      return true;
    }
  }

  /// Adds the record just written to the pending draws. Requires `run`.
  void merge(const Mesh& mesh) {
    if (std::memcmp(&run->mesh, &mesh, sizeof mesh) != 0) *++run = {mesh, next};
    ++next;
  }

 private:
  template <class T>
  static bool is_unchanged(const Argument& argument, const T& value) {
    // Padding can only make equal values seem unequal, which costs a trip on the general path.
    const void* const bytes = &value;
    return argument.repeated == nullptr || std::memcmp(argument.repeated, bytes, sizeof(T)) == 0;
  }

  template <bool MayRepeat, class T>
  static void store(const Argument& argument, std::byte* record, const T& value) {
    if (MayRepeat && argument.repeated != nullptr) return;
    const void* const bytes = &value;
    if (argument.repack == nullptr) {
      std::memcpy(record + argument.offset, bytes, sizeof(T));
    } else {
      argument.repack->pack(record + argument.offset, bytes);
    }
  }
};

}  // namespace ferry::detail
