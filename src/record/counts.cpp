#include <ferry/counts.hpp>

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <vector>

#include "message.hpp"

namespace ferry {
namespace {

constexpr std::array plain_ends{
    &RunEnds::unbatched,     &RunEnds::route,         &RunEnds::pipeline,
    &RunEnds::vertex_buffer, &RunEnds::index_buffer,  &RunEnds::dynamic_state,
    &RunEnds::mesh,          &RunEnds::memory,        &RunEnds::flush,
    &RunEnds::list,          &RunEnds::other_bindings};

}  // namespace

void RunEnds::add(std::string_view name, std::uint64_t count) {
  if (count == 0) return;
  Binding added{.count = count};
  name.copy(added.name.data(), added.name.size() - 1);
  auto place = std::ranges::find(bindings, added.name, &Binding::name);
  if (place != bindings.end()) {
    place->count += count;
  } else {
    --place;
    if (place->count < count) std::swap(*place, added);
    other_bindings += added.count;
  }
  for (; place != bindings.begin() && place[-1].count < place->count; --place)
    std::swap(place[-1], *place);
}

std::uint64_t RunEnds::total() const {
  std::uint64_t sum = 0;
  for (const auto count : plain_ends) sum += this->*count;
  for (const Binding& binding : bindings) sum += binding.count;
  return sum;
}

RunEnds& RunEnds::operator+=(const RunEnds& other) {
  for (const auto count : plain_ends) this->*count += other.*count;
  for (const Binding& binding : other.bindings) {
    if (binding.count != 0) [[unlikely]] {
      add(binding.name.data(), binding.count);
    }
  }
  return *this;
}

RecordCounts& RecordCounts::operator+=(const RecordCounts& other) {
  using Counts = RecordCounts;
  for (const auto count :
       {&Counts::draws, &Counts::draw_calls, &Counts::draws_reordered, &Counts::dispatches,
        &Counts::draws_skipped, &Counts::set_binds, &Counts::binds_saved, &Counts::set_writes,
        &Counts::bytes_used, &Counts::bytes_padded, &Counts::bytes_uploaded}) {
    this->*count += other.*count;
  }
  run_ends += other.run_ends;
  return *this;
}

std::string RecordCounts::advice() const {
  std::vector<std::pair<std::uint64_t, std::string>> lines;
  const auto say = [&](std::uint64_t count, const auto&... words) {
    if (count > 1 && 20 * count >= draw_calls)
      lines.emplace_back(count, text(count, " of ", draw_calls, " draw calls ", words..., "\n"));
  };
  const std::string_view sort =
      2 * draws_reordered > draws ? "" : " Sort by it, or give the batch Order::any.";
  const RunEnds& ends = run_ends;
  say(ends.unbatched, "were outside a batch. Put the loop in batch().");
  say(ends.route,
      "were of a program with no block on the batch route. Its routes() give the reason.");
  say(ends.pipeline, "ended at a change of pipeline.", sort);
  say(ends.vertex_buffer, "ended at a change of vertex buffer.", sort,
      " Keep many meshes in one buffer.");
  say(ends.index_buffer, "ended at a change of index buffer.", sort,
      " Keep many meshes in one buffer.");
  say(ends.dynamic_state, "ended at a change of dynamic state, such as the scissor.", sort);
  say(ends.mesh, "ended at a change of mesh, or at a row that is not its table's next.", sort,
      " Those merge only on a device with the features for multi-draw indirect, of Vulkan or "
      "wgpu-native, and if both meshes are indexed or neither. On wgpu-native it takes four.");
  say(ends.flush > draws / 20 ? ends.flush : 0,
      "ended at flush() or with their batch. Put more draws in each batch.");
  say(ends.list > draws / 20 ? ends.list : 0,
      "were of draw lists. A list takes one for each pipeline, geometry and set of bindings, so "
      "share those, and use few lists. Without multi-draw indirect, it takes one for each mesh "
      "too.");
  say(ends.memory > draws / 20 ? ends.memory : 0,
      "ended with a page, at a change of table, between values that were stored apart or not "
      "stored, or between a whole Material and one given in parts.",
      sort);
  for (const RunEnds::Binding& binding : ends.bindings) {
    say(binding.count, "ended at a change of ", binding.name.data(), ".", sort,
        " The program's routes() say why it does not merge. If it is the same few values, and "
        "they are not yet in materials, put them there or store() them.");
  }
  say(ends.other_bindings, "ended at a change of other blocks or textures.", sort);
  std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return line.first; });
  std::string all;
  for (const auto& [count, line] : lines) all += line;
  return all;
}

}  // namespace ferry
