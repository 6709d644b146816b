#include <ferry/vulkan/recorder.hpp>

#include <utility>

#include "message.hpp"
#include "vulkan/draw_list_state.hpp"
#include "vulkan/recording.hpp"
#include "vulkan/runtime.hpp"

namespace ferry::vk {

void Commands::use(const Program& program, VkPipeline pipeline) {
  if (recording_ != nullptr) recording_->use(program.family_, program.index_, pipeline);
}

void Commands::set_value(const Address* block, Value value) {
  if (recording_ != nullptr) recording_->set(block, value);
}

void Commands::bind(Address where, const HostObject& object, std::uint32_t element) {
  if (recording_ != nullptr) recording_->bind(where, object, element);
}

void Commands::bind(Address where, const AnyTable& table) {
  if (recording_ != nullptr) recording_->bind(where, table.state_);
}

void Commands::bind(Address where, const DrawList& list) {
  if (recording_ != nullptr) recording_->bind(where, list.state_->draws);
}

void Commands::draw(const DrawList& list) {
  if (recording_ != nullptr) recording_->draw(*list.state_);
}

void Commands::draw(const GpuDrawList& list) {
  if (recording_ != nullptr) recording_->draw(*list.state_);
}

void Commands::vertex_buffer(std::uint32_t binding, VkBuffer buffer, VkDeviceSize offset) {
  if (recording_ != nullptr) recording_->vertex_buffer(binding, buffer, offset);
}

void Commands::index_buffer(VkBuffer buffer, VkIndexType type, VkDeviceSize offset) {
  if (recording_ != nullptr) recording_->index_buffer(buffer, type, offset);
}

void Commands::scissor(const VkRect2D& rectangle) {
  if (recording_ != nullptr) recording_->scissor(rectangle);
}

void Commands::draw_checked(PackedMesh mesh, std::span<const Value> values, const void* signature) {
  if (recording_ != nullptr) recording_->draw(mesh.unpack(), values, signature);
}

// Only a recording opens its lane, so there is one.
void Commands::draw_written(PackedMesh mesh) { recording_->draw_written(mesh); }

Batch::Batch(Commands& recorder) : Commands(recorder.recording_, recorder.lane_) {
  if (recording_ != nullptr) recording_->begin_batch();
}

Batch::~Batch() {
  if (recording_ != nullptr) recording_->end_batch();
}

void Batch::flush() {
  if (recording_ != nullptr) recording_->flush();
}

Recorder::Recorder(std::shared_ptr<Runtime> runtime, Recording& recording)
    : Commands(&recording, &recording.lane()), runtime_(std::move(runtime)) {}

Recorder::Recorder(Error error)
    : Commands(nullptr, &closed_lane_), failure_to_start_(std::move(error)) {}

Recorder::Recorder(Recorder&& other) noexcept : Commands(nullptr, &closed_lane_) {
  *this = std::move(other);
}

Recorder& Recorder::operator=(Recorder&& other) noexcept {
  if (this == &other) return *this;
  if (recording_ != nullptr) static_cast<void>(finish());
  runtime_ = std::move(other.runtime_);
  failure_to_start_ = std::move(other.failure_to_start_);
  recording_ = std::exchange(other.recording_, nullptr);
  lane_ = recording_ != nullptr ? other.lane_ : &closed_lane_;
  other.lane_ = &other.closed_lane_;
  return *this;
}

Recorder::~Recorder() {
  if (recording_ != nullptr) static_cast<void>(finish());
}

void Recorder::dispatch_values(const Groups& groups, std::span<const Value> values) {
  if (recording_ != nullptr) recording_->dispatch(groups, values);
}

void Recorder::dispatch_values(GpuDrawList& list, const Address& block, const Groups& groups,
                               std::span<const Value> values) {
  if (recording_ != nullptr) recording_->dispatch_into(*list.state_, block, groups, values);
}

void Recorder::upload(DrawList& list) {
  if (recording_ != nullptr) recording_->upload(*list.state_);
}

void Recorder::upload(AnyTable& table) {
  if (recording_ != nullptr) recording_->upload(table.state_);
}

Result<std::string> Recorder::dump(Address block) const {
  if (recording_ == nullptr) return closed();
  return recording_->dump(block);
}

Error Recorder::closed() const {
  return failure_to_start_.value_or(Error{ErrorCode::wrong_order, "the recorder has finished"});
}

bool Recorder::prepare_values(std::span<const Value> values) {
  return recording_ != nullptr && recording_->prepare(values);
}

void Recorder::forget_bindings() {
  if (recording_ != nullptr) recording_->forget_bindings();
}

Result<RecordCounts> Recorder::finish() {
  if (recording_ == nullptr) return closed();
  if (recording_->in_batch()) {
    const Error error{ErrorCode::wrong_order, "finish() was called inside batch()"};
    recording_->stop(error);
    return error;
  }
  auto counts = recording_->finish();
  const auto returned =
      runtime_->give_back(*std::exchange(recording_, nullptr), counts ? *counts : RecordCounts{});
  lane_ = &closed_lane_;
  runtime_.reset();
  if (counts && !returned) return returned.error();
  return counts;
}

}  // namespace ferry::vk
