// How the baselines put a frame's objects into mapped memory, or into the copy that a queue takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "bench/frame.hpp"

namespace ferry::tool::bench::hand {

#if defined(__SSE2__) || defined(_M_X64)
#define FERRY_BENCH_STREAMS 1
#else
#define FERRY_BENCH_STREAMS 0
#endif
/// Whether this build has streaming (non-temporal) stores. Without, the writers below that say so
/// use plain ones.
inline constexpr bool has_streaming_stores = FERRY_BENCH_STREAMS != 0;

struct Writer {
  Form form;
  bool streams;
  /// Of one object in the shader's layout.
  std::uint32_t bytes;
  /// Writes the frame's objects `stride` apart from `to`. Both are multiples of 16.
  void (*write_at)(const FrameData& frame, std::byte* to, std::size_t stride);
  /// Vulkan's vertex shaders that read them from a uniform block, and from a storage array. Both
  /// are empty for an Object, which the usual shaders read.
  std::span<const std::uint32_t> uniform_shader = {};
  std::span<const std::uint32_t> storage_shader = {};

  /// Writes a frame or a share to its place in `array`, and returns how many bytes. Writing all
  /// before recording any keeps the driver's stores from breaking up the write-combined ones.
  std::uint64_t write(const FrameData& frame, std::byte* array, std::size_t stride) const {
    write_at(frame, array + frame.first * stride, stride);
    return std::uint64_t{frame.count()} * bytes;
  }
};

/// Copies a multiple of 16 bytes to an address that is a multiple of 16, with streaming stores.
void stream_bytes(std::byte* to, std::span<const std::byte> bytes);

/// Objects, by memcpy and by streaming stores.
extern const Writer copied;
extern const Writer streamed;
/// LooseObjects, member by member and with no byte left out, by plain and by streaming stores.
extern const Writer repacked;
extern const Writer repacked_streamed;
/// PackedObjects, by memcpy.
extern const Writer packed_copied;

}  // namespace ferry::tool::bench::hand
