#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace ferry {

/// Why draws did not merge further. Each draw command is counted once, under the first thing that
/// kept the next draw from joining it.
struct RunEnds {
  /// A block or a texture that changed. A material's own set is named by all that it holds.
  struct Binding {
    /// It ends with a zero, and is cut short if need be.
    std::array<char, 56> name{};
    std::uint64_t count = 0;
  };

  /// The draw was outside a batch.
  std::uint64_t unbatched = 0;
  /// Its program has no block on the batch route.
  std::uint64_t route = 0;
  std::uint64_t pipeline = 0;
  std::uint64_t vertex_buffer = 0;
  std::uint64_t index_buffer = 0;
  std::uint64_t dynamic_state = 0;
  /// The next draw had another mesh or a row from elsewhere, and no indirect draw could hold both.
  std::uint64_t mesh = 0;
  /// The next draw's data lay in another buffer: a new page, another table, other stored values, or
  /// the frame's rows in place of the materials' own. Or else the recorder's queue was full.
  std::uint64_t memory = 0;
  /// A batch ended or was flushed.
  std::uint64_t flush = 0;
  /// The command is one that a draw list keeps, or the last of a list that was walked.
  std::uint64_t list = 0;
  /// The most frequent come first, and unused entries count 0.
  std::array<Binding, 4> bindings{};
  /// Those for which `bindings` had no room.
  std::uint64_t other_bindings = 0;

  /// Counts `count` more for the binding of that name.
  void add(std::string_view name, std::uint64_t count);
  /// It equals RecordCounts::draw_calls.
  [[nodiscard]] std::uint64_t total() const;
  RunEnds& operator+=(const RunEnds& other);
};

/// What one recorder recorded, or several together.
struct RecordCounts {
  /// Calls of draw(), and the draw commands that they became.
  std::uint64_t draws = 0;
  std::uint64_t draw_calls = 0;
  /// The draws that merged in a batch of Order::any.
  std::uint64_t draws_reordered = 0;
  std::uint64_t dispatches = 0;
  /// Draws, dispatches and calls of prepare() that lacked a value or an object. The counts above
  /// leave them out.
  std::uint64_t draws_skipped = 0;
  /// Commands that bound or pushed a descriptor set (on WebGPU, a bind group), and how many more it
  /// would have taken to bind each set that a program reads for each draw.
  std::uint64_t set_binds = 0;
  std::uint64_t binds_saved = 0;
  /// Descriptor sets that had to be written, or bind groups made.
  std::uint64_t set_writes = 0;
  /// Per-frame memory: what holds blocks, indirect commands and staged rows, and what was skipped
  /// to align them. A value that an earlier recorder of the frame left there counts in both.
  std::uint64_t bytes_used = 0;
  std::uint64_t bytes_padded = 0;
  /// Table rows that were sent.
  std::uint64_t bytes_uploaded = 0;
  RunEnds run_ends;

  /// It is 0 where draws with very many instances took more commands than there were draws.
  [[nodiscard]] std::uint64_t draws_saved() const {
    return draws > draw_calls ? draws - draw_calls : 0;
  }
  /// A line for each thing that cost a twentieth of the draw commands or more, the worst first,
  /// with what to do about it. It is empty if nothing is to be gained. The words may change.
  [[nodiscard]] std::string advice() const;
  RecordCounts& operator+=(const RecordCounts& other);
};

}  // namespace ferry
