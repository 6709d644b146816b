#include "record/draw_queue.hpp"

#include <algorithm>
#include <utility>

#include "message.hpp"

namespace ferry {

DrawQueue::DrawQueue(detail::DrawCursor& cursor, CommandEncoder& encoder,
                     const DeviceTraits& traits, LinearAllocator& pages, RecordStream& stream)
    : cursor_(cursor),
      encoder_(encoder),
      traits_(traits),
      writer_(encoder, traits, pages, counts),
      sorter_(encoder, writer_, stream, counts),
      target_(&encoder),
      runs_(most_runs + 1) {
  runs_.front().base = QueuedChange::no_mesh;
  cursor_.run = runs_.data();
  cursor_.last_run = &runs_.back();
}

void DrawQueue::begin() {
  counts = {};
  error.reset();
  first_skip.reset();
  remember_state(false);
  expect(FirstStage::vertex);
  known_ = 0;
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
  const std::uint32_t marks = std::exchange(cursor_.marks, 0);
  // The inlined draw takes any mesh, so the runs are checked here.
  if (needs_check(marks)) [[unlikely]] {
    return send_checked({first, last + 1}, marks, reason);
  }
  send({first, last + 1}, marks, reason);
}

FERRY_DETAIL_NOINLINE void DrawQueue::defer_after_flush(std::uint32_t slot, std::uint64_t first,
                                                        std::uint64_t second, std::uint64_t third) {
  flush(counts.run_ends.memory);
  append({slot, {first, second, third}});
}

FERRY_DETAIL_NOINLINE void DrawQueue::record_state(StateSlot slot, std::uint64_t first,
                                                   std::uint64_t second, std::uint64_t third) {
  flushed(reason_for(slot, counts.run_ends)).set_state(slot, {first, second, third});
}

FERRY_DETAIL_NOINLINE void DrawQueue::send_checked(std::span<const detail::DrawRun> runs,
                                                   std::uint32_t marks, std::uint64_t& reason) {
  const auto refused = std::ranges::find_if(runs, [&](const detail::DrawRun& run) {
    return !QueuedChange::is_part(run) && needs_check(run.mesh().marks()) &&
           !check({run.range, InstancePart::plain_base(run)});
  });
  if (refused != runs.begin()) send({runs.begin(), refused}, marks, reason);
}

FERRY_DETAIL_NOINLINE bool DrawQueue::check(detail::PackedMesh mesh) {
  if (error) return false;
  std::optional<Error> refusal = refusal_of(mesh.unpack());
  if (!refusal) return true;
  checked_mark_ = tasks_mark;
  return stop(*std::move(refusal));
}

std::optional<Error> DrawQueue::refusal_of(const Mesh& mesh) const {
  if (first_stage_ == FirstStage::vertex) {
    return fail(ErrorCode::invalid_argument,
                "a draw of Mesh::tasks() came while a program without a mesh shader was in use");
  }
  if (first_stage_ == FirstStage::nv_mesh) {
    return fail(ErrorCode::unsupported,
                "ferry draws no shaders of VK_NV_mesh_shader; call prepare(), and draw yourself");
  }
  if (mesh.source != Mesh::Source::tasks) {
    return fail(ErrorCode::invalid_argument,
                "a draw of vertices or indices came while a program with a mesh shader was in use; "
                "that takes Mesh::tasks()");
  }
  const WorkgroupLimits& most = most_groups();
  if (most.total == 0) return fail(ErrorCode::unsupported, "VK_EXT_mesh_shader is not enabled");
  const WorkgroupLimits own = WorkgroupLimits::needed_by(mesh);
  if (most.allow(own)) return std::nullopt;
  return fail(ErrorCode::limit_exceeded, "a draw of ", own.each[0], "x", own.each[1], "x",
              own.each[2], first_stage_ == FirstStage::task ? " task" : " mesh",
              " workgroups exceeds the device's ", most.each[0], "x", most.each[1], "x",
              most.each[2], ", or its ", most.total, " in all");
}

CommandEncoder& DrawQueue::drained() {
  flushed(counts.run_ends.flush);
  if (sorts()) sorter_.drain();
  return encoder_;
}

void DrawQueue::sort(bool is_order_free) {
  assert(is_order_free != sorts() && cursor_.run == runs_.data());
  is_order_free ? sorter_.start() : sorter_.stop();
  target_ = is_order_free ? &sorter_ : &encoder_;
}

void DrawQueue::select(const FamilyLayout& layout, PipelineKind kind) {
  known_ &= ~(std::uint64_t{1} << static_cast<int>(StateSlot::pipeline));
  flushed(counts.run_ends.pipeline).select(layout, kind);
}

void DrawQueue::join_bind(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                          std::uint32_t offset_count, std::uint64_t& reason) {
  if (!joins_binds() || offset_count > joined_.offsets.size())
    return bind_group(number, group, offsets, offset_count, reason);
  flushed(reason);
  if (number != joined_.first + joined_.count ||
      joined_.offset_count + offset_count > joined_.offsets.size())
    send_binds();
  if (joined_.count == 0) joined_.first = number;
  joined_.groups[joined_.count++] = group;
  for (std::uint32_t i = 0; i < offset_count; ++i)
    joined_.offsets[joined_.offset_count++] = offsets[i];
}

void DrawQueue::add_listed(detail::PackedMesh mesh, std::uint32_t first, std::uint32_t count) {
  if (needs_check(mesh.marks()) && !check(mesh)) return;
  append_run(listed_, mesh, first, first + count);
  if (listed_.size() == most_runs) flush_listed();
}

void DrawQueue::flush_listed() {
  if (traits_.multi_draw == MultiDraw::packed && listed_.size() >= traits_.fewest_indirect_draws) {
    drained();
    writer_.write_listed(listed_);
  } else {
    for (const detail::DrawRun& run : listed_)
      flushed(counts.run_ends.list).draw(run.mesh(), run.first, run.end - run.first);
    counts.draw_calls += listed_.size();
    counts.run_ends.list += listed_.size();
  }
  listed_.clear();
}

void DrawQueue::draw_indirect(const IndirectDraws& draws) {
  drained();
  const detail::PackedMesh any(Mesh{.source = draws.source});
  if (needs_check(any.marks()) && !check(any)) return;
  const std::uint64_t calls_before = counts.draw_calls;
  writer_.write(draws);
  counts.run_ends.list += counts.draw_calls - calls_before;
}

}  // namespace ferry
