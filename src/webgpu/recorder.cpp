#include <ferry/webgpu/recorder.hpp>

#include "webgpu/runtime.hpp"

namespace ferry::webgpu {

void Commands::use(const Program& program, WGPURenderPipeline pipeline) {
  if (recording_ != nullptr) recording_->use(program.family_, program.index_, pipeline, nullptr);
}

void Commands::use(const Program& program, WGPUComputePipeline pipeline) {
  if (recording_ != nullptr) recording_->use(program.family_, program.index_, nullptr, pipeline);
}

void Commands::set_value(const Address* block, detail::Value value) {
  if (recording_ == nullptr) return;
  recording_->give("set", [&](FamilyState& state) { return state.values().set(block, value); });
}

void Commands::bind(Address where, const HostObject& object) {
  if (recording_ == nullptr) return;
  recording_->give("bind", [&](FamilyState& state) { return state.bind(where, object); });
}

void Commands::bind(Address where, const AnyTable& table) {
  if (recording_ == nullptr) return;
  recording_->give("bind", [&](FamilyState& state) { return state.bind(where, table.state_); });
}

void Commands::vertex_buffer(std::uint32_t slot, const Buffer& range) {
  if (recording_ != nullptr) recording_->vertex_buffer(slot, range);
}

void Commands::index_buffer(const Buffer& range, WGPUIndexFormat format) {
  if (recording_ != nullptr) recording_->index_buffer(range, format);
}

void Commands::scissor(std::uint32_t x, std::uint32_t y, std::uint32_t width,
                       std::uint32_t height) {
  if (recording_ != nullptr) recording_->scissor({x, y, width, height});
}

void Commands::draw_checked(detail::PackedMesh mesh, std::span<const detail::Value> values,
                            const void* signature) {
  if (recording_ != nullptr) recording_->draw(mesh.unpack(), values, signature);
}

// Only a recording opens its lane, so there is one.
void Commands::draw_written(detail::PackedMesh mesh) { recording_->draw_written(mesh.unpack()); }

Batch::Batch(Commands& recorder) : Commands(recorder.recording_, recorder.lane_) {
  if (recording_ != nullptr) recording_->begin_batch();
}

Batch::~Batch() {
  if (recording_ != nullptr) recording_->end_batch();
}

void Batch::flush() {
  if (recording_ != nullptr) recording_->flush();
}

Recorder::Recorder(std::shared_ptr<Runtime> runtime, const Result<Recording*>& recording)
    : Commands(recording ? *recording : nullptr, recording ? &(*recording)->lane() : &closed_lane_),
      runtime_(std::move(runtime)),
      closed_(recording ? Error{ErrorCode::wrong_order, "it has finished"} : recording.error()) {}

Recorder::Recorder(Recorder&& other) noexcept
    : Commands(std::exchange(other.recording_, nullptr),
               std::exchange(other.lane_, &other.closed_lane_)),
      runtime_(std::move(other.runtime_)),
      closed_(std::move(other.closed_)) {
  if (recording_ == nullptr) lane_ = &closed_lane_;
}

Recorder::~Recorder() {
  if (recording_ != nullptr) static_cast<void>(finish());
}

void Recorder::dispatch_values(const Groups& groups, std::span<const detail::Value> values) {
  if (recording_ != nullptr) recording_->dispatch(groups, values);
}

bool Recorder::prepare_values(std::span<const detail::Value> values) {
  return recording_ != nullptr && recording_->prepare(values);
}

Result<std::string> Recorder::dump(Address block) const {
  return recording_ != nullptr ? recording_->dump(block) : within(closed_, "the recorder");
}

void Recorder::forget_bindings() {
  if (recording_ != nullptr) recording_->forget_bindings();
}

Result<RecordCounts> Recorder::finish() {
  if (recording_ == nullptr) return within(closed_, "the recorder");
  if (recording_->in_batch()) {
    const Error error{ErrorCode::wrong_order, "finish() was called inside batch()"};
    recording_->stop(error);
    return error;
  }
  lane_ = &closed_lane_;
  return runtime_->finish(*std::exchange(recording_, nullptr));
}

}  // namespace ferry::webgpu
