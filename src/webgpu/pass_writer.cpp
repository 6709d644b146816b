#include "webgpu/pass_writer.hpp"

#include <algorithm>

namespace ferry::webgpu {

void PassWriter::begin(WGPURenderPassEncoder render, WGPUComputePassEncoder compute) {
  render_ = render;
  compute_ = compute;
  counts = {};
}

void PassWriter::draw_for(const Family& family, const Family::Member& program) {
  render_pass();
  chunks_.reset();
  if (!program.reads_record || family.chunk_records == 0) return;
  const Slot slot = family.record->slot;
  chunks_ = {family.chunk_records, family.chunk_records * family.record->stride, slot.set,
             program.group(slot.set)->offset_index(slot.binding)};
}

void PassWriter::set_group(std::uint32_t number, WGPUBindGroup group,
                           std::span<const std::uint32_t> offsets) {
  if (number >= groups_.size()) groups_.resize(number + 1);
  SetGroup& set = groups_[number];
  if (set.handle.get() == group && std::ranges::equal(set.offsets, offsets)) return;
  render_pass();
  if (set.handle.get() != group) set.handle = Ref<WGPUBindGroup>::share(group);
  set.offsets.assign(offsets.begin(), offsets.end());
  set.chunk_offset = 0;
  record_group(number);
}

void PassWriter::record_group(std::uint32_t number) {
  const SetGroup& set = groups_[number];
  if (render_ != nullptr) {
    wgpuRenderPassEncoderSetBindGroup(render_, number, set.handle.get(), set.offsets.size(),
                                      set.offsets.data());
  } else {
    wgpuComputePassEncoderSetBindGroup(compute_, number, set.handle.get(), set.offsets.size(),
                                       set.offsets.data());
  }
  ++counts.set_binds;
}

void PassWriter::flush() {
  for (const RunList::Run& run : runs_.take())
    draw_records(run.mesh.unpack(), run.first_record, run.end_record);
}

void PassWriter::select_chunk(std::uint32_t chunk) {
  SetGroup& set = groups_[chunks_->group];
  const std::uint32_t offset = chunk * chunks_->bytes;
  if (std::exchange(set.chunk_offset, offset) == offset) return;
  move_offset(chunks_->group, chunks_->offset_index, offset);
  set.offsets[chunks_->offset_index] = 0;
}

void PassWriter::draw_records(const Mesh& mesh, std::uint32_t first, std::uint32_t end) {
  if (!chunks_) return draw_instances(mesh, first, end - first);
  while (first < end) {
    const std::uint32_t element = first % chunks_->records;
    const std::uint32_t count = std::min(end - first, chunks_->records - element);
    select_chunk(first / chunks_->records);
    draw_instances(mesh, element, count);
    first += count;
  }
}

void PassWriter::draw_instances(const Mesh& mesh, std::uint32_t first, std::uint32_t count) {
  if (mesh.source == Mesh::Source::indices) {
    wgpuRenderPassEncoderDrawIndexed(render_, mesh.count, count, mesh.first, mesh.vertex_offset,
                                     first);
  } else {
    wgpuRenderPassEncoderDraw(render_, mesh.count, count, mesh.first, first);
  }
  ++counts.draw_calls;
}

}  // namespace ferry::webgpu
