#include "record/draw_queue.hpp"

#include <utility>

namespace ferry {

DrawQueue::DrawQueue(detail::DrawCursor& cursor, CommandEncoder& encoder,
                     const DeviceTraits& traits, LinearAllocator& pages, RecordStream& stream)
    : cursor_(cursor),
      encoder_(encoder),
      writer_(encoder, traits, pages, counts),
      sorter_(encoder, writer_, stream, counts),
      target_(&encoder),
      runs_(most_runs + 1) {
  runs_.front().base = DrawSorter::no_mesh;
  cursor_.run = runs_.data();
  cursor_.last_run = &runs_.back();
}

void DrawQueue::begin() {
  counts = {};
  error.reset();
  first_skip.reset();
  remember_state(false);
  known_ = 0;
  writer_.expects_parts = false;
}

bool DrawQueue::stop(Error failure) {
  flushed(counts.run_ends.flush);
  if (!error) error = std::move(failure);
  cursor_.dirty |= dirty::refuses_all;
  return false;
}

void DrawQueue::flush(std::uint64_t& reason) {
  const detail::DrawRun* const first = runs_.data() + 1;
  const detail::DrawRun* const last = std::exchange(cursor_.run, runs_.data());
  cursor_.dirty &= ~dirty::full_queue;
  if (sorts()) return sorter_.hold({first, last + 1});
  writer_.write({first, last + 1}, reason);
}

CommandEncoder& DrawQueue::drained() {
  flushed(counts.run_ends.flush);
  if (sorts()) sorter_.drain();
  return encoder_;
}

void DrawQueue::hand_over() {
  drained();
  known_ = 0;
  if (sorts()) sorter_.forget_state();
}

void DrawQueue::sort(bool is_order_free) {
  if (is_order_free == sorts()) return;
  drained();
  if (sorts()) sorter_.stop();
  target_ = is_order_free ? &sorter_ : &encoder_;
  if (sorts()) sorter_.start();
}

void DrawQueue::select(const FamilyLayout& layout, PipelineKind kind) {
  known_ &= ~(std::uint64_t{1} << static_cast<int>(StateSlot::pipeline));
  flushed(counts.run_ends.pipeline).select(layout, kind);
}

void DrawQueue::draw_instances(detail::PackedMesh mesh, std::uint32_t first, std::uint32_t count) {
  ++counts.draw_calls;
  ++counts.run_ends.flush;
  flushed(counts.run_ends.flush).draw(mesh, first, count);
}

void DrawQueue::draw_indirect(const IndirectDraws& draws) {
  drained();
  const std::uint64_t calls_before = counts.draw_calls;
  writer_.write(draws);
  counts.run_ends.flush += counts.draw_calls - calls_before;
}

}  // namespace ferry
