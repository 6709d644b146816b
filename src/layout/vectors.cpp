// Packs a value as whole 16-byte vectors, front to back. Mapped memory is usually write-combined,
// where a line with a hole in it takes several times as long as a full one.
#include <ferry/layout/copy_plan.hpp>

#include <algorithm>
#include <cstring>

#include "align.hpp"
#include "layout/piece.hpp"

namespace ferry {
namespace {

constexpr std::uint32_t vector_bytes = 16;
/// Keeps a plan's size from growing with the lengths of arrays.
constexpr std::uint32_t most_vectors = 256;

// One store from a register. Words that were stored and then loaded together would stall.
#if defined(__GNUC__)
using FourWords = std::uint32_t __attribute__((vector_size(vector_bytes)));
#else
using FourWords = std::array<std::uint32_t, 4>;
#endif

/// Where each byte of a block comes from: an offset in the value, or one of these.
constexpr std::int64_t is_padding = -1;
constexpr std::int64_t is_zero = -2;
constexpr std::int64_t is_sign = -3;
using Origins = std::span<const std::int64_t>;

/// Where `origins` starts in the value, if one load has all of it.
std::optional<std::int64_t> common_start(Origins origins) {
  std::optional<std::int64_t> start;
  for (std::size_t i = 0; i < origins.size(); ++i) {
    if (origins[i] == is_padding) continue;
    const std::int64_t its_start = origins[i] - static_cast<std::int64_t>(i);
    if (origins[i] < 0 || its_start < 0 || start.value_or(its_start) != its_start)
      return std::nullopt;
    start = its_start;
  }
  return start.value_or(0);
}

}  // namespace

std::optional<CopyPlan::Word> CopyPlan::Word::plan(Origins origins, std::uint32_t value_size) {
  const auto extension = std::ranges::find_if(origins, [](auto each) { return each < is_padding; });
  const Origins loaded(origins.begin(), extension);
  const auto start = common_start(loaded);
  if (!start || std::any_of(extension, origins.end(), [](auto each) { return each >= 0; }))
    return std::nullopt;
  const bool extends_sign = extension != origins.end() && *extension == is_sign;
  if (loaded.empty()) return extends_sign ? std::nullopt : std::optional(Word{});

  const auto bits = static_cast<std::uint32_t>(loaded.size() * 8);
  const std::uint32_t from = std::min(static_cast<std::uint32_t>(*start), value_size - 4);
  return Word{from, (static_cast<std::uint32_t>(*start) - from) * 8, ~0U >> (32 - bits),
              extends_sign ? 1U << (bits - 1) : 0};
}

inline std::uint32_t CopyPlan::Word::read(const std::byte* value) const {
  std::uint32_t word = 0;
  std::memcpy(&word, value + from, sizeof word);
  return (((word >> shift) & mask) ^ sign) - sign;
}

void CopyPlan::plan_vectors(std::uint32_t value_size) {
  if (tail_ || fixed_size_ > most_vectors * vector_bytes || value_size < 4) return;
  std::vector<Piece> pieces;
  add_pieces(exact_steps_, 0, 0, pieces);
  std::vector<std::int64_t> origins(align_up(fixed_size_, vector_bytes), is_padding);
  for (const auto& [from, size, to, widened_by, is_signed] : pieces) {
    for (std::uint32_t i = 0; i < size + widened_by; ++i)
      origins[to + i] = i < size ? from + i : (is_signed ? is_sign : is_zero);
  }

  std::vector<Vector> vectors;
  for (Origins rest = origins; !rest.empty(); rest = rest.subspan(vector_bytes)) {
    Vector& vector = vectors.emplace_back();
    const auto start = common_start(rest.first(vector_bytes));
    if (start && *start + vector_bytes <= value_size) {
      vector.from = static_cast<std::uint32_t>(*start);
      continue;
    }
    vector.from = Vector::gathered;
    for (std::size_t i = 0; i < 4; ++i) {
      const auto word = Word::plan(rest.subspan(4 * i, 4), value_size);
      if (!word) return;
      vector.words[i] = *word;
    }
  }
  vectors_ = std::move(vectors);
}

void CopyPlan::pack_padded(std::byte* block, const void* value) const {
  if (vectors_.empty()) [[unlikely]] {
    return pack(block, value);
  }
  const auto* source = static_cast<const std::byte*>(value);
  for (const auto& [from, words] : vectors_) {
    if (from != Vector::gathered) {
      std::memcpy(block, source + from, vector_bytes);
    } else {
      const FourWords gathered{words[0].read(source), words[1].read(source), words[2].read(source),
                               words[3].read(source)};
      std::memcpy(block, &gathered, vector_bytes);
    }
    block += vector_bytes;
  }
}

}  // namespace ferry
