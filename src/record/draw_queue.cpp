#include "record/draw_queue.hpp"

#include <algorithm>
#include <cstring>

namespace ferry {
namespace {

using detail::DrawRun;

Mesh::Source source_of(const DrawRun& run) { return run.mesh().unpack().source; }

// A command that was built on the stack and then copied would stall on its own stores, behind all
// those to mapped memory. So it is written word by word from registers.
template <class... Words>
void write_words(std::byte*& to, Words... words) {
  ((std::memcpy(to, &words, sizeof words), to += sizeof words), ...);
}

std::uint64_t join(std::uint32_t low, std::uint32_t high) {
  return low | std::uint64_t{high} << 32;
}

/// Returns how many draws the commands stand for.
template <bool Indexed>
std::uint64_t write_commands(std::byte* to, std::span<const DrawRun> runs) {
  std::uint64_t draws = 0;
  for (const DrawRun& run : runs) {
    const Mesh mesh = run.mesh().unpack();
    const std::uint64_t counts = join(mesh.count, run.end - run.first);
    draws += run.end - run.first;
    if constexpr (Indexed) {
      write_words(to, counts, join(mesh.first, static_cast<std::uint32_t>(mesh.vertex_offset)),
                  run.first);
    } else {
      write_words(to, counts, join(mesh.first, run.first));
    }
  }
  return draws;
}

}  // namespace

DrawQueue::DrawQueue(detail::DrawCursor& cursor, CommandEncoder& encoder,
                     const DeviceTraits& traits, LinearAllocator& pages)
    : cursor_(cursor), encoder_(encoder), traits_(traits), pages_(pages), runs_(most_runs + 1) {
  runs_.front().base = UINT64_MAX;
  cursor_.run = runs_.data();
  cursor_.last_run = &runs_.back();
}

void DrawQueue::begin() {
  counts = {};
  error.reset();
  first_skip.reset();
  remembers_state_ = false;
  known_ = 0;
}

bool DrawQueue::stop(Error failure) {
  flushed();
  if (!error) error = std::move(failure);
  cursor_.dirty |= dirty::refuses_all;
  return false;
}

void DrawQueue::flush() {
  const DrawRun* const first = runs_.data() + 1;
  const DrawRun* const last = std::exchange(cursor_.run, runs_.data());
  cursor_.dirty &= ~dirty::full_queue;
  if (first != last) return draw_runs({first, last + 1});
  counts.draws += first->end - first->first;
  ++counts.draw_calls;
  encoder_.draw(first->mesh(), first->first, first->end - first->first);
}

void DrawQueue::draw_runs(std::span<const DrawRun> runs) {
  while (!runs.empty()) {
    const Mesh::Source source = source_of(runs.front());
    const auto other =
        std::ranges::find_if(runs, [&](const DrawRun& run) { return source_of(run) != source; });
    auto count = static_cast<std::size_t>(other - runs.begin());
    if (traits_.merges_meshes) count = std::min<std::size_t>(count, traits_.most_indirect_draws);
    if (!traits_.merges_meshes || count == 1 || !write_indirect(runs.first(count))) {
      for (const DrawRun& run : runs.first(count)) {
        counts.draws += run.end - run.first;
        draw(run.mesh(), run.first, run.end - run.first);
      }
    }
    runs = runs.subspan(count);
  }
}

// Without memory for the commands, plain draws give the same picture.
bool DrawQueue::write_indirect(std::span<const DrawRun> runs) {
  const Mesh::Source source = source_of(runs.front());
  const bool is_indexed = source == Mesh::Source::indices;
  const std::uint32_t stride = is_indexed ? 20 : 16;
  const auto count = static_cast<std::uint32_t>(runs.size());
  const auto place = pages_.allocate(count * stride, 4);
  if (!place) return false;
  counts.draws += is_indexed ? write_commands<true>(place->bytes(), runs)
                             : write_commands<false>(place->bytes(), runs);
  draw_indirect({source, place->page, place->offset, count, stride});
  return true;
}

void DrawQueue::draw_indirect(IndirectDraws draws) {
  for (std::uint32_t rest = draws.count; rest != 0; rest -= draws.count) {
    draws.count = std::min(rest, traits_.most_indirect_draws);
    flushed().draw_indirect(draws);
    ++counts.draw_calls;
    draws.offset += draws.count * draws.stride;
  }
}

}  // namespace ferry
