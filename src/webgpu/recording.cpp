#include "webgpu/recording.hpp"

#include "align.hpp"
#include "message.hpp"

namespace ferry::webgpu {
namespace {

std::uint64_t address_of(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

}  // namespace

void Recording::begin(WGPURenderPassEncoder render, WGPUComputePassEncoder compute) {
  writer_.begin(render, compute);
  state_ = nullptr;
  program_ = nullptr;
  groups_read_ = 0;
  error_.reset();
}

Result<RecordCounts> Recording::finish() {
  forget_bindings();
  if (auto published = workspace_.pages().publish(); !published) stop(published.error());
  workspace_.end_recorder();

  RecordCounts& counts = writer_.counts;
  counts.binds_saved = groups_read_ - std::min(groups_read_, counts.set_binds);
  workspace_.pages().take_usage(counts);
  if (error_) return *error_;
  return counts;
}

void Recording::stop(Error error) {
  flush();
  if (!error_) error_ = std::move(error);
}

bool Recording::has_program(std::string_view call) {
  if (!error_ && program_ == nullptr)
    stop(fail(ErrorCode::wrong_order, call, "() came before use(), which names the program"));
  return !error_;
}

WGPURenderPassEncoder Recording::pass_for(Known command) {
  if (!error_ && writer_.compute_pass() != nullptr)
    stop({ErrorCode::wrong_order, "a command for a render pass came in a compute pass"});
  if (error_) return nullptr;
  if (in_batch()) {
    const auto known = std::ranges::find_if(known_, [&](const Known& each) {
      return each.command == command.command && each.slot == command.slot;
    });
    if (known != known_.end() && known->arguments == command.arguments) return nullptr;
    (known == known_.end() ? known_.emplace_back() : *known) = std::move(command);
  }
  close_lane();
  return writer_.render_pass();
}

void Recording::use(const std::shared_ptr<const Family>& family, std::uint32_t index,
                    WGPURenderPipeline render, WGPUComputePipeline compute) {
  if (error_) return;
  if (!family || family->heap.get() != &heap_) {
    return stop({ErrorCode::invalid_argument,
                 "use() was given a program that is another context's, or was moved from"});
  }
  const Family::Member& program = family->members[index];
  if (program.computes() ? compute == nullptr : render == nullptr) {
    return stop(fail(ErrorCode::invalid_argument, "use() was given no ",
                     program.computes() ? "compute" : "render", " pipeline for such a program"));
  }
  if (program.computes()) {
    if (writer_.compute_pass() == nullptr)
      return stop({ErrorCode::wrong_order, "a compute program came in a render pass"});
    wgpuComputePassEncoderSetPipeline(writer_.compute_pass(), compute);
  } else {
    WGPURenderPassEncoder pass = pass_for({Command::pipeline,
                                           0,
                                           {address_of(render), address_of(&program)},
                                           {},
                                           Ref<WGPURenderPipeline>::share(render)});
    if (pass == nullptr) return;
    wgpuRenderPassEncoderSetPipeline(pass, render);
  }
  if (state_ == nullptr || &state_->family() != family.get()) state_ = &workspace_.state_of(family);
  program_ = &program;
  writer_.draw_for(*family, program);
}

Result<std::string> Recording::dump(const Address& block) const {
  if (state_ != nullptr) return state_->values().dump(block);
  return fail(ErrorCode::wrong_order, "dump() came before use(), which names the program");
}

void Recording::vertex_buffer(std::uint32_t slot, const Buffer& range) {
  const auto& [buffer, offset, size] = range;
  if (buffer == nullptr) return stop({ErrorCode::invalid_argument, "the vertex buffer is null"});
  if (WGPURenderPassEncoder pass = pass_for({Command::vertices,
                                             slot,
                                             {address_of(buffer), offset, size},
                                             Ref<WGPUBuffer>::share(buffer)}))
    wgpuRenderPassEncoderSetVertexBuffer(pass, slot, buffer, offset, size);
}

void Recording::index_buffer(const Buffer& range, WGPUIndexFormat format) {
  const auto& [buffer, offset, size] = range;
  if (buffer == nullptr) return stop({ErrorCode::invalid_argument, "the index buffer is null"});
  if (WGPURenderPassEncoder pass = pass_for({Command::indices,
                                             0,
                                             {address_of(buffer), offset, size, format},
                                             Ref<WGPUBuffer>::share(buffer)}))
    wgpuRenderPassEncoderSetIndexBuffer(pass, buffer, format, offset, size);
}

void Recording::scissor(const std::array<std::uint32_t, 4>& rectangle) {
  const auto& [x, y, width, height] = rectangle;
  if (WGPURenderPassEncoder pass = pass_for({Command::scissor, 0, {x, y, width, height}}))
    wgpuRenderPassEncoderSetScissorRect(pass, x, y, width, height);
}

std::optional<std::uint32_t> Recording::deliver(std::span<const Value> values) {
  const auto record = state_->deliver(*program_, values, writer_);
  if (record) return *record;
  stop(record.error());
  return std::nullopt;
}

void Recording::draw(const Mesh& mesh, std::span<const Value> values, const void* signature) {
  if (driver_.try_write(values, signature))
    return lane().run != nullptr ? lane().merge(detail::PackedMesh(mesh)) : draw_written(mesh);
  close_lane();
  if (!has_program("draw")) return;
  if (program_->computes()) return stop({ErrorCode::wrong_order, "draw() came in a compute pass"});
  const auto record = deliver(values);
  if (!record) return;
  const bool merging = in_batch() && program_->reads_record;
  if (merging) {
    writer_.defer(mesh, *record);
  } else {
    writer_.draw(mesh, *record);
  }
  count_draws(1);
  open_lane(values, signature, merging);
}

// The uniform route has none: each of its draws costs a bind group anyway.
void Recording::open_lane(std::span<const Value> values, const void* signature, bool merging) {
  const auto block = driver_.assign(state_->values(), *program_, values);
  if (!block) return;
  const Family& family = state_->family();
  const Family::Delivery& delivery = family.deliveries[*block];
  if (delivery.route == Route::batch) {
    driver_.aim_at_records(family.record->stride, merging);
  } else {
    // The last value may be an old one in another page, which the bind group then still names.
    const Placement rest = workspace_.pages().per_draw.rest_of_page(delivery.alignment);
    if (delivery.route != Route::dynamic ||
        rest.page != state_->values().chosen(*block).place().page)
      return;
    const Slot slot = family.routes[*block].slot;
    lane_group_ = slot.set;
    lane_offset_index_ = program_->group(slot.set)->offset_index(slot.binding);
    driver_.aim_at_buffer(rest, align_up(delivery.size, delivery.alignment), delivery.size);
  }
  driver_.open(signature);
}

void Recording::close_lane() {
  if (driver_.is_open()) count_draws(driver_.close());
}

void Recording::count_draws(std::uint32_t draws) {
  writer_.counts.draws += draws;
  groups_read_ += std::uint64_t{draws} * program_->groups.size();
}

void Recording::dispatch(const Groups& groups, std::span<const Value> values) {
  if (!has_program("dispatch")) return;
  if (!program_->computes())
    return stop({ErrorCode::wrong_order, "dispatch() came in a render pass"});
  if (const std::uint32_t most = heap_.device().created.maxComputeWorkgroupsPerDimension;
      std::max({groups.x, groups.y, groups.z}) > most) {
    return stop(fail(ErrorCode::limit_exceeded, "a dispatch of ", groups.x, "x", groups.y, "x",
                     groups.z, " workgroups exceeds the device's ", most, " a side"));
  }
  if (!deliver(values)) return;
  groups_read_ += program_->groups.size();
  wgpuComputePassEncoderDispatchWorkgroups(writer_.compute_pass(), groups.x, groups.y, groups.z);
  ++writer_.counts.dispatches;
}

bool Recording::prepare(std::span<const Value> values) {
  flush();
  if (!has_program("prepare")) return false;
  if (program_->drawn_by != DrawnBy::host) {
    stop({ErrorCode::wrong_order, "prepare() needs a program made with DrawnBy::host"});
    return false;
  }
  groups_read_ += program_->groups.size();
  return deliver(values).has_value();
}

void Recording::upload(WGPUCommandEncoder encoder, const std::shared_ptr<TableState>& table,
                       std::uint32_t page_bytes) {
  if (auto usable = table->check_usable_by(heap_); !usable) return stop(usable.error());
  if (!table->pending()) return;
  auto undo = table->upload(encoder, workspace_.supply(), workspace_.pages().shared, page_bytes,
                            writer_.counts);
  if (!undo) return stop(undo.error());
  workspace_.uploads().push_back({table, *std::move(undo)});
}

void Recording::begin_batch() {
  flush();
  ++batch_depth_;
}

void Recording::end_batch() {
  flush();
  --batch_depth_;
}

void Recording::flush() {
  close_lane();
  writer_.render_pass();
  known_.clear();
}

void Recording::forget_bindings() {
  flush();
  writer_.forget_groups();
}

}  // namespace ferry::webgpu
