// The calls of a recorder and a frame that take WebGPU's objects.
#include <ferry/webgpu/context.hpp>

#include "message.hpp"
#include "record/recording.hpp"
#include "resources/access.hpp"
#include "webgpu/binding/bind_groups.hpp"
#include "webgpu/commands/encoder.hpp"

namespace ferry::webgpu {
namespace {

Encoder& encoder_of(Recording& recording) {
  return static_cast<Encoder&>(*recording.context().encoder);
}

std::optional<Error> refusal_of(const void* encoder) {
  if (encoder != nullptr) return std::nullopt;
  return Error{ErrorCode::invalid_argument, "the encoder is null"};
}

/// Whether there is a recording of a render pass. In a compute pass, the call is an error.
bool renders(Recording* recording) {
  if (recording == nullptr) return false;
  const Encoder& encoder = encoder_of(*recording);
  return encoder.render != nullptr || recording->stop(encoder.check_renders().error());
}

template <class Pipeline>
void use_program(Recording& recording, const Program& program, Pipeline pipeline) {
  constexpr bool computes = std::is_same_v<Pipeline, WGPUComputePipeline>;
  encoder_of(recording).hold(pipeline);
  const auto& layout = detail::Access::layout(program);
  const ProgramPlan* plan = detail::Access::plan(program);
  if (layout && plan->use.computes != computes) {
    recording.stop(fail(ErrorCode::invalid_argument, "use() was given no ",
                        computes ? "render" : "compute", " pipeline for such a program"));
  } else if (computes != (encoder_of(recording).compute != nullptr)) {
    recording.stop({ErrorCode::wrong_order, computes ? "a compute program came in a render pass"
                                                     : "a render program came in a compute pass"});
  }
  recording.use(layout, plan, erase_handle(pipeline));
}

/// An offset that the word has no room for stays past the end of any buffer.
StateValue state_of(const Buffer& range, std::uint64_t format) {
  constexpr std::uint64_t largest = (std::uint64_t{1} << index_format_shift) - 1;
  return {erase_handle(range.buffer),
          std::min(range.offset, largest) | format << index_format_shift, range.size};
}

template <class WgpuHandle>
std::shared_ptr<const void> reference_to(WgpuHandle handle) {
  return std::make_shared<Ref<WgpuHandle>>(Ref<WgpuHandle>::share(handle));
}

template <class Lasting>
Result<void> upload_in(const Frame& frame, WGPUCommandEncoder encoder, Lasting& lasting) {
  detail::FrameLease lease(frame, refusal_of(encoder));
  if (Recording* recording = lease.recording()) {
    encoder_of(*recording).copies = encoder;
    recording->upload(lasting);
  }
  const auto finished = lease.finish();
  return finished ? Result<void>() : finished.error();
}

void set_buffer(Recording* recording, StateSlot slot, const Buffer& range, std::uint64_t format) {
  if (!renders(recording)) return;
  if (range.buffer == nullptr || range.offset >> index_format_shift != 0) {
    recording->stop(fail(
        ErrorCode::invalid_argument, "the ", slot == StateSlot::index_buffer ? "index" : "vertex",
        range.buffer == nullptr ? " buffer is null" : " buffer's offset is past its end"));
  }
  encoder_of(*recording).hold(range.buffer);
  recording->set_state(slot, state_of(range, format));
}

}  // namespace

DrawPipeline::DrawPipeline(const Program& program, WGPURenderPipeline pipeline) {
  state_ = {detail::Access::layout(program), detail::Access::plan(program), erase_handle(pipeline),
            reference_to(pipeline)};
}

DrawGeometry& DrawGeometry::vertex_buffer(std::uint32_t slot, const Buffer& range) {
  put({static_cast<std::uint32_t>(vertex_buffer_slot(slot)), state_of(range, 0),
       reference_to(range.buffer)});
  return *this;
}

DrawGeometry& DrawGeometry::index_buffer(const Buffer& range, WGPUIndexFormat format) {
  put({static_cast<std::uint32_t>(StateSlot::index_buffer),
       state_of(range, static_cast<std::uint8_t>(format)), reference_to(range.buffer)});
  return *this;
}

void Commands::draw_with(const DrawList& list,
                         const std::function<DrawPipeline(WGPURenderPipeline)>& choose) {
  draw_chosen(list, [&choose](Handle own) { return choose(handle_as<WGPURenderPipeline>(own)); });
}

void Commands::use(const Program& program, WGPURenderPipeline pipeline) {
  if (recording_ != nullptr) use_program(*recording_, program, pipeline);
}

void Commands::use(const Program& program, WGPUComputePipeline pipeline) {
  if (recording_ != nullptr) use_program(*recording_, program, pipeline);
}

void Commands::bind(const Address& where, const HostObject& object) {
  if (recording_ == nullptr) return;
  if (DrawState* state = recording_->state_for("bind"))
    state->bind(where, webgpu::erase(object), 0);
}

bool Commands::bind_view(std::uint64_t first, std::uint64_t last, std::size_t size,
                         std::size_t hash, WGPUTextureView view) {
  DrawState* const state = recording_ != nullptr ? recording_->open_state() : nullptr;
  const DrawState::NamedObject* const named =
      state != nullptr ? state->find_object(first, last, size, hash) : nullptr;
  if (named == nullptr || named->kind != ResourceKind::sampled_image || view == nullptr)
    return false;
  ErasedObject& held = state->retained(*named);
  if (held.words[0] == 0) return false;  // A default is the layout's to hold.
  add_ref(view);
  release(handle_as<WGPUTextureView>(std::exchange(held.words[0], erase_handle(view))));
  state->replace(*named, {{erase_handle(view)}});
  return true;
}

void Commands::vertex_buffer(std::uint32_t slot, const Buffer& range) {
  set_buffer(recording_, vertex_buffer_slot(slot), range, 0);
}

void Commands::index_buffer(const Buffer& range, WGPUIndexFormat format) {
  set_buffer(recording_, StateSlot::index_buffer, range, static_cast<std::uint8_t>(format));
}

void Commands::scissor(std::uint32_t x, std::uint32_t y, std::uint32_t width,
                       std::uint32_t height) {
  if (renders(recording_))
    recording_->set_state(StateSlot::scissor, pack_state(std::array{x, y, width, height}));
}

void Commands::viewport(float x, float y, float width, float height, float min_depth,
                        float max_depth) {
  if (!renders(recording_)) return;
  recording_->set_state(StateSlot::viewport,
                        pack_state(std::array{x, y, width, height, min_depth, max_depth}));
}

void Commands::stencil_reference(std::uint32_t reference) {
  if (renders(recording_)) recording_->set_state(StateSlot::stencil_reference, {reference});
}

Recorder::Recorder(const Frame& frame, WGPURenderPassEncoder pass)
    : BasicRecorder(frame, refusal_of(pass)) {
  if (recording_ != nullptr) encoder_of(*recording_).render = pass;
}

Recorder::Recorder(const Frame& frame, WGPUComputePassEncoder pass)
    : BasicRecorder(frame, refusal_of(pass)) {
  if (recording_ != nullptr) encoder_of(*recording_).compute = pass;
}

Result<void> Frame::upload(WGPUCommandEncoder encoder, AnyTable& table) const {
  return upload_in(*this, encoder, detail::Access::state(table));
}

Result<void> Frame::upload(WGPUCommandEncoder encoder, DrawList& list) const {
  return upload_in(*this, encoder, *detail::Access::state(list));
}

}  // namespace ferry::webgpu
