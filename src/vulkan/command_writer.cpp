#include "vulkan/command_writer.hpp"

#include <algorithm>
#include <cstring>

#include "vulkan/buffer_page.hpp"

namespace ferry::vk {
namespace {

using Run = CommandWriter::Run;

Mesh::Source source_of(const Run& run) { return run.mesh.unpack().source; }

std::uint32_t instances_of(const Run& run) { return run.end_record - run.first_record; }

// Word by word from registers: a command built on the stack and then copied would stall on its own
// stores, behind all those to mapped memory.
template <class... Words>
void write_words(std::byte*& to, Words... words) {
  ((std::memcpy(to, &words, sizeof words), to += sizeof words), ...);
}

std::uint64_t join(std::uint32_t low, std::uint32_t high) {
  return low | std::uint64_t{high} << 32;
}

template <bool Indexed>
void write_commands(std::byte* to, std::span<const Run> runs) {
  for (const Run& run : runs) {
    const Mesh mesh = run.mesh.unpack();
    const std::uint64_t counts = join(mesh.count, instances_of(run));
    if constexpr (Indexed) {
      write_words(to, counts, join(mesh.first, static_cast<std::uint32_t>(mesh.vertex_offset)),
                  run.first_record);
    } else {
      write_words(to, counts, join(mesh.first, run.first_record));
    }
  }
}

}  // namespace

void CommandWriter::flush() {
  std::span<const Run> rest = runs_.take();
  const std::size_t most = device_.most_indirect_draws();
  while (!rest.empty()) {
    const Mesh::Source source = source_of(rest.front());
    const auto other =
        std::ranges::find_if(rest, [&](const Run& run) { return source_of(run) != source; });
    const std::size_t count = std::min(most, static_cast<std::size_t>(other - rest.begin()));
    draw_runs(rest.first(count));
    rest = rest.subspan(count);
  }
}

void CommandWriter::draw_runs(std::span<const Run> runs) {
  if (device_.merges_meshes() && runs.size() > 1 && write_indirect(runs)) return;
  for (const Run& run : runs) draw(run.mesh.unpack(), run.first_record, instances_of(run));
}

// Without memory for the commands, plain draws give the same picture.
bool CommandWriter::write_indirect(std::span<const Run> runs) {
  const bool indexed = source_of(runs.front()) == Mesh::Source::indices;
  const std::uint32_t stride =
      indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
  const auto count = static_cast<std::uint32_t>(runs.size());
  const auto place = pages_.allocate(count * stride, 4);
  if (!place) return false;

  if (indexed) {
    write_commands<true>(place->bytes(), runs);
  } else {
    write_commands<false>(place->bytes(), runs);
  }
  draw_indirect({source_of(runs.front()), buffer_of(*place->page), place->offset, count, stride});
  return true;
}

void CommandWriter::draw_indirect(Indirect commands) {
  const auto record = commands.source == Mesh::Source::indices ? device_.vkCmdDrawIndexedIndirect
                                                               : device_.vkCmdDrawIndirect;
  while (commands.count != 0) {
    const std::uint32_t count = std::min(commands.count, device_.most_indirect_draws());
    record(flushed(), commands.buffer, commands.offset, count, commands.stride);
    ++counts.draw_calls;
    commands.offset += count * commands.stride;
    commands.count -= count;
  }
}

void CommandWriter::draw_counted(const Indirect& commands, std::uint32_t count_offset) {
  const auto record = commands.source == Mesh::Source::indices
                          ? device_.vkCmdDrawIndexedIndirectCount
                          : device_.vkCmdDrawIndirectCount;
  record(flushed(), commands.buffer, commands.offset, commands.buffer, count_offset, commands.count,
         commands.stride);
  ++counts.draw_calls;
}

}  // namespace ferry::vk
