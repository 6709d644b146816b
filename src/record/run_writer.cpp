#include "record/run_writer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ferry {
namespace {

using detail::DrawRun;

/// This keeps the commands of one call within a page of modest size.
constexpr std::uint32_t most_task_commands = 65535;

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
    // A run's words are the commands' own, which unpack() would take through the stack.
    const auto count = static_cast<std::uint32_t>(run.range);
    const auto first = static_cast<std::uint32_t>(run.range >> 32);
    const std::uint64_t counts = join(count, run.end - run.first);
    draws += run.end - run.first;
    if constexpr (Indexed) {
      write_words(to, counts, join(first, static_cast<std::uint32_t>(run.base)), run.first);
    } else {
      write_words(to, counts, join(first, run.first));
    }
  }
  return draws;
}

}  // namespace

void RunWriter::write_parts(std::span<const DrawRun> runs) {
  commands_.clear();
  std::uint64_t draws = counts_.draws;
  // The draw that the last command left unfinished, if it did.
  std::uint32_t open_draw = no_id;
  for (const DrawRun& run : runs) {
    const auto [count, draw] = InstancePart::of(run);
    const std::uint64_t base = InstancePart::plain_base(run);
    const auto add = [&, own = draw](std::uint32_t first, std::uint32_t end) {
      DrawRun* const last = std::exchange(open_draw, no_id) == own ? &commands_.back() : nullptr;
      if (last != nullptr && last->end == first && last->range == run.range && last->base == base) {
        last->end = end;
      } else {
        commands_.push_back({run.range, first, end, base});
      }
    };
    const auto flagged = [](std::uint32_t record) {
      return InstanceStart::flag + record * InstanceStart::chunk;
    };
    if (count == 0 || count == InstancePart::repeated) {
      add(run.first, run.end);
    } else if (count == InstancePart::whole_chunk) {
      add(flagged(run.first), flagged(run.end));
    } else {
      for (std::uint32_t record = run.first; record != run.end; ++record)
        add(flagged(record), flagged(record) + count);
    }
    if (count > InstanceStart::chunk) {
      open_draw = draw;
    } else {
      draws += run.end - run.first;
    }
  }
  write_many(commands_, false);
  counts_.draws = draws;
}

void RunWriter::write_many(std::span<const DrawRun> runs, bool are_alike) {
  const std::uint64_t calls_before = counts_.draw_calls;
  // The runs are all for one program, and DrawQueue has checked that their meshes suit it.
  if (source_of(runs.front()) == Mesh::Source::tasks) write_tasks(std::exchange(runs, {}));
  while (!runs.empty()) {
    const Mesh::Source source = source_of(runs.front());
    const auto differs = [&](const DrawRun& run) { return source_of(run) != source; };
    const auto other = are_alike ? runs.end() : std::ranges::find_if(runs, differs);
    auto count = static_cast<std::size_t>(other - runs.begin());
    const bool merges = traits_.multi_draw != MultiDraw::none;
    if (merges) count = std::min<std::size_t>(count, traits_.most_indirect_draws);
    if (!merges || count < traits_.fewest_indirect_draws || !write_indirect(runs.first(count))) {
      for (const DrawRun& run : runs.first(count)) write(run);
    }
    runs = runs.subspan(count);
  }
  counts_.run_ends.mesh += counts_.draw_calls - calls_before - 1;
}

// A mesh program has no instances, so each draw takes a command. Its shader counts those from the
// call's first instance, and so a call ends where the next instance does not follow on.
void RunWriter::write_tasks(std::span<const DrawRun> runs) {
  constexpr std::uint32_t stride = 12;
  const std::uint32_t most = std::min(traits_.most_indirect_draws, most_task_commands);
  auto run = runs.begin();
  for (std::uint32_t next = run->first; run != runs.end();) {
    const std::uint32_t first = next;
    auto last = run;
    while (last->end - first < most && last + 1 != runs.end() && last[1].first == last->end) ++last;
    const std::uint32_t count = std::min(last->end - first, most);
    std::optional<Placement> place;
    if (count > 1) {
      if (const auto room = pages_.allocate(count * stride, 4)) place = *room;
    }
    std::byte* to = place ? place->bytes() : nullptr;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (place) {
        write_words(to, run->range, static_cast<std::uint32_t>(run->base));
      } else {
        encoder_.draw(run->mesh(), next, 1);
      }
      if (++next != run->end) continue;
      if (++run != runs.end()) next = run->first;
    }
    if (place)
      encoder_.draw_indirect(
          {Mesh::Source::tasks, place->page, place->offset, count, stride, {}, first});
    counts_.draws += count;
    counts_.draw_calls += place ? 1 : count;
  }
}

// Without memory for the commands, or on a driver that would get them wrong, plain draws give the
// same picture.
bool RunWriter::write_indirect(std::span<const DrawRun> runs) {
  const Mesh::Source source = source_of(runs.front());
  if (!encoder_.can_draw_indirect(source)) return false;
  const bool is_indexed = source == Mesh::Source::indices;
  const std::uint32_t stride = is_indexed ? 20 : 16;
  const auto count = static_cast<std::uint32_t>(runs.size());
  const std::uint32_t size = count * stride;
  const bool has_count = traits_.multi_draw == MultiDraw::packed;
  const auto place = pages_.allocate(size + (has_count ? 4 : 0), 4);
  if (!place) return false;
  counts_.draws += is_indexed ? write_commands<true>(place->bytes(), runs)
                              : write_commands<false>(place->bytes(), runs);
  IndirectDraws draws{source, place->page, place->offset, count, stride};
  if (has_count) {
    std::memcpy(place->bytes() + size, &count, sizeof count);
    draws.count_offset = place->offset + size;
  }
  encoder_.draw_indirect(draws);
  ++counts_.draw_calls;
  return true;
}

void RunWriter::write_listed(std::span<const DrawRun> runs) {
  const std::uint64_t draws = counts_.draws;
  ++counts_.run_ends.list;
  write_many(runs, false);
  counts_.draws = draws;
}

void RunWriter::write(IndirectDraws draws) {
  const std::uint32_t most =
      traits_.multi_draw == MultiDraw::packed ? 1 : traits_.most_indirect_draws;
  for (std::uint32_t rest = draws.count; rest != 0; rest -= draws.count) {
    draws.count = std::min(rest, most);
    encoder_.draw_indirect(draws);
    ++counts_.draw_calls;
    draws.offset += draws.count * draws.stride;
    draws.first_instance += draws.count;
  }
}

}  // namespace ferry
