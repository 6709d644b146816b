#include <ferry/detail/lane.hpp>

#include <algorithm>

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace ferry::detail {
namespace {

/// `size` is a multiple of 16.
void copy_many(std::byte* to, const std::byte* from, std::size_t size) {
#if defined(__x86_64__) || defined(_M_X64)
  // Streaming stores gain once the source no longer fits the caches, and never for single values.
  constexpr std::size_t least_streamed = 256U << 10;
  if (size >= least_streamed && reinterpret_cast<std::uintptr_t>(to) % 16 == 0) {
    const auto stream = [&](std::size_t at) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
    };
    std::size_t at = 0;
    for (; at + 64 <= size; at += 64) {
      prefetch_later(from + at, 64);
      for (std::size_t part = 0; part < 64; part += 16) stream(at + part);
    }
    for (; at < size; at += 16) stream(at);
    return _mm_sfence();
  }
#endif
  std::memcpy(to, from, size);
}

}  // namespace

std::size_t Lane::write_each(const std::byte* values, std::size_t size, std::size_t count) {
  const Argument& argument = arguments.front();
  if (run == nullptr || next == first || argument.plan == nullptr || writes_several) return 0;
  count = std::min<std::size_t>(count, end - next);
  std::byte* const record = next_record() + argument.offset;
  if (!argument.repacks && size == stride) {
    copy_many(record, values, count * size);
  } else {
    const CopyPlan& plan = *argument.plan;
    const std::size_t step = stride;
    for (std::size_t i = 0; i < count; ++i) {
      prefetch_later(values + i * size, size);
      plan.pack_padded(record + i * step, values + i * size);
    }
  }
  if (materials.rows != nullptr) {
    std::uint32_t* const rows = materials.rows + (next - first);
    std::fill_n(rows, count, rows[-1]);
  }
  next += static_cast<std::uint32_t>(count);
  return count;
}

}  // namespace ferry::detail
