// Packs a value as whole 16-byte vectors, front to back. Mapped memory is usually write-combined,
// where a line with a hole in it takes several times as long as a full one.
#include <ferry/layout/copy_plan.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include "align.hpp"
#include "layout/piece.hpp"

namespace ferry {
namespace {

constexpr std::uint32_t vector_bytes = 16;
/// Keeps a plan's size from growing with the lengths of arrays.
constexpr std::uint32_t most_vectors = 256;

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

bool CopyPlan::Gather::plan(std::size_t word, Origins origins, std::uint32_t value_size) {
  const auto extension = std::ranges::find_if(origins, [](auto each) { return each < is_padding; });
  const Origins loaded(origins.begin(), extension);
  const auto start = common_start(loaded);
  if (!start || std::any_of(extension, origins.end(), [](auto each) { return each >= 0; }))
    return false;
  const bool extends_sign = extension != origins.end() && *extension == is_sign;
  if (loaded.empty()) return !extends_sign;

  const auto bits = static_cast<std::uint32_t>(loaded.size() * 8);
  from[word] = std::min(static_cast<std::uint32_t>(*start), value_size - 4);
  shift[word] = (static_cast<std::uint32_t>(*start) - from[word]) * 8;
  mask[word] = ~0U >> (32 - bits);
  sign[word] = extends_sign ? 1U << (bits - 1) : 0;
  return true;
}

inline void CopyPlan::Gather::write(std::byte* to, const std::byte* value) const {
  const auto load = [&](std::size_t word) {
    std::uint32_t loaded = 0;
    std::memcpy(&loaded, value + from[word], sizeof loaded);
    return loaded >> shift[word];
  };
#if defined(__GNUC__)
  // This is one store from a register. Words that were stored and then loaded together would stall.
  using Vector = std::uint32_t __attribute__((vector_size(vector_bytes)));
  const auto signs = std::bit_cast<Vector>(sign);
  const Vector loaded{load(0), load(1), load(2), load(3)};
  const Vector words = ((loaded & std::bit_cast<Vector>(mask)) ^ signs) - signs;
#else
  Words words;
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] = ((load(i) & mask[i]) ^ sign[i]) - sign[i];
#endif
  std::memcpy(to, &words, vector_bytes);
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

  std::vector<std::uint32_t> vectors;
  std::vector<Gather> gathers;
  for (Origins rest = origins; !rest.empty(); rest = rest.subspan(vector_bytes)) {
    const auto start = common_start(rest.first(vector_bytes));
    if (start && *start + vector_bytes <= value_size) {
      vectors.push_back(static_cast<std::uint32_t>(*start));
      continue;
    }
    vectors.push_back(gathered);
    Gather& gather = gathers.emplace_back();
    for (std::size_t word = 0; word < 4; ++word) {
      if (!gather.plan(word, rest.subspan(4 * word, 4), value_size)) return;
    }
  }
  vectors.push_back(no_vector);
  vectors_ = std::move(vectors);
  gathers_ = std::move(gathers);
}

void CopyPlan::pack_padded(std::byte* block, const void* value) const {
  if (vectors_.empty()) [[unlikely]] {
    return pack(block, value);
  }
  const auto* source = static_cast<const std::byte*>(value);
  // A jump back after each vector would cost as much as its copy.
  constexpr std::size_t step = 4;
  const Gather* gather = gathers_.data();
  for (const std::uint32_t* from = vectors_.data();; from += step, block += step * vector_bytes) {
#if defined(__GNUC__)
#pragma GCC unroll 4
#endif
    for (std::size_t i = 0; i < step; ++i) {
      if (from[i] < gathered) [[likely]] {
        std::memcpy(block + i * vector_bytes, source + from[i], vector_bytes);
      } else if (from[i] == gathered) {
        gather++->write(block + i * vector_bytes, source);
      } else {
        return;
      }
    }
  }
}

}  // namespace ferry
