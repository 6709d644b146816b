// The calls of a recorder and a stream that take Vulkan's objects.
#include <ferry/vulkan/context.hpp>

#include "message.hpp"
#include "record/recording.hpp"
#include "resources/access.hpp"
#include "vulkan/binding/host_object.hpp"
#include "vulkan/binding/set_allocator.hpp"
#include "vulkan/commands/encoder.hpp"

namespace ferry::vk {
namespace {

template <class Command>
bool can_record(Recording* recording, Command Functions::*command, const char* refusal) {
  if (recording == nullptr) return false;
  return static_cast<const BufferMemory&>(recording->backend()).device().*command != nullptr ||
         recording->stop({ErrorCode::unsupported, refusal});
}

StateValue vertex_buffer_state(VkBuffer buffer, VkDeviceSize offset) {
  return {erase_handle(buffer), offset};
}

StateValue index_buffer_state(VkBuffer buffer, VkIndexType type, VkDeviceSize offset) {
  return {erase_handle(buffer), offset, static_cast<std::uint32_t>(type)};
}

Result<Slice> allocate_slice(Recording& recording, std::size_t size) {
  if (size > max_page_bytes)
    return fail(ErrorCode::limit_exceeded, "a slice of ", size, " bytes exceeds the limit of ",
                max_page_bytes);
  // An empty slice takes a byte too, since an offset that is bound must lie within its buffer.
  const auto place = recording.context().shared.allocate(
      std::max(static_cast<std::uint32_t>(size), 1U), recording.backend().traits.buffer_alignment);
  if (!place) return place.error();
  return Slice{buffer_of(*place->page), place->offset, {place->bytes(), size}, address_of(*place)};
}

}  // namespace

using ferry::detail::Access;

DrawPipeline::DrawPipeline(const Program& program, VkPipeline pipeline) {
  state_ = {Access::layout(program), Access::plan(program), erase_handle(pipeline)};
}

VkPipeline ShaderObjects::id() const { return handle_as<VkPipeline>(state_.handle); }

DrawGeometry& DrawGeometry::vertex_buffer(std::uint32_t binding, VkBuffer buffer,
                                          VkDeviceSize offset) {
  put({static_cast<std::uint32_t>(vertex_buffer_slot(binding)),
       vertex_buffer_state(buffer, offset)});
  return *this;
}

DrawGeometry& DrawGeometry::index_buffer(VkBuffer buffer, VkIndexType type, VkDeviceSize offset) {
  put({static_cast<std::uint32_t>(StateSlot::index_buffer),
       index_buffer_state(buffer, type, offset)});
  return *this;
}

void Commands::use(const Program& program, VkPipeline pipeline) {
  if (recording_ != nullptr)
    recording_->use(Access::layout(program), Access::plan(program), erase_handle(pipeline));
}

void Commands::use(const ShaderObjects& shaders) {
  if (recording_ == nullptr) return;
  const ferry::detail::ListedPipeline& own = shaders.state_;
  if (own.layout) return recording_->use(own.layout, own.plan, own.handle);
  recording_->stop({ErrorCode::invalid_argument,
                    "use() was given empty ShaderObjects; Program::shader_objects() makes them"});
}

Result<Slice> Commands::allocate(std::size_t size) {
  if (recording_ != nullptr) return allocate_slice(*recording_, size);
  return fail(ErrorCode::wrong_order,
              "allocate() came to a recorder that has finished, or could not start");
}

void Commands::bind(const Address& where, const HostObject& object, std::uint32_t element) {
  if (recording_ == nullptr) return;
  if (DrawState* state = recording_->state_for("bind"))
    state->bind(where, vk::erase(object), element);
}

bool Commands::bind_texture(std::uint64_t first, std::uint64_t last, std::size_t size,
                            std::size_t hash, const Texture& texture) {
  DrawState* const state = recording_ != nullptr ? recording_->open_state() : nullptr;
  if (state == nullptr) return false;
  const DrawState::NamedObject* const named = state->find_object(first, last, size, hash);
  const auto descriptor = named != nullptr ? describe(texture, named->kind) : std::nullopt;
  if (descriptor) state->replace(*named, *descriptor);
  return descriptor.has_value();
}

void Commands::draw_with(const DrawList& list,
                         const std::function<DrawPipeline(VkPipeline)>& choose) {
  draw_chosen(list, [&choose](Handle own) { return choose(handle_as<VkPipeline>(own)); });
}

void Commands::vertex_buffer(std::uint32_t binding, VkBuffer buffer, VkDeviceSize offset) {
  if (recording_ != nullptr)
    recording_->set_state(vertex_buffer_slot(binding), vertex_buffer_state(buffer, offset));
}

void Commands::index_buffer(VkBuffer buffer, VkIndexType type, VkDeviceSize offset) {
  if (recording_ == nullptr) return;
  recording_->set_state(StateSlot::index_buffer, index_buffer_state(buffer, type, offset));
}

void Commands::scissor(const VkRect2D& rectangle) {
  if (recording_ != nullptr) recording_->set_state(StateSlot::scissor, pack_state(rectangle));
}

void Commands::viewport(const VkViewport& area) {
  if (can_record(recording_, &Device::vkCmdSetViewport, "the driver has no vkCmdSetViewport"))
    recording_->set_state(StateSlot::viewport, pack_state(area));
}

void Commands::depth_bias(float constant_factor, float clamp, float slope_factor) {
  if (can_record(recording_, &Device::vkCmdSetDepthBias, "the driver has no vkCmdSetDepthBias"))
    recording_->set_state(StateSlot::depth_bias,
                          pack_state(std::array{constant_factor, clamp, slope_factor}));
}

void Commands::stencil_reference(std::uint32_t front, std::uint32_t back) {
  if (can_record(recording_, &Device::vkCmdSetStencilReference,
                 "the driver has no vkCmdSetStencilReference"))
    recording_->set_state(StateSlot::stencil_reference, {front, back});
}

void Commands::cull_mode(VkCullModeFlags mode) {
  if (can_record(recording_, &Device::vkCmdSetCullMode,
                 "cull_mode() needs VK_EXT_extended_dynamic_state, or Vulkan 1.3 in the device and "
                 "in DeviceInfo::api_version"))
    recording_->set_state(StateSlot::cull_mode, {mode});
}

Recorder::Recorder(const Frame& frame, VkCommandBuffer commands)
    : BasicRecorder(frame,
                    commands != VK_NULL_HANDLE
                        ? std::nullopt
                        : std::optional<Error>({ErrorCode::invalid_argument,
                                                "record() was given a null command buffer"})) {
  if (recording_ != nullptr) static_cast<Encoder&>(*recording_->context().encoder).begin(commands);
}

void Recorder::upload(AnyTable& table) {
  if (recording_ != nullptr) recording_->upload(Access::state(table));
}

void Recorder::upload(DrawList& list) {
  if (recording_ != nullptr) recording_->upload(*Access::state(list));
}

Result<Slice> Stream::allocate(std::size_t size) {
  Recording* const lease = lease_.recording();
  if (lease == nullptr) return lease_.closed();
  return allocate_slice(*lease, size);
}

Result<VkDescriptorSet> Stream::allocate_set(const SetLayout& layout) {
  Recording* const lease = lease_.recording();
  if (lease == nullptr) return lease_.closed();
  auto& memory = static_cast<BufferMemory&>(lease->backend());
  const DescriptorSetLayout& adopted = *layout.layout_;
  if (&adopted.device() != &memory.device())
    return fail(ErrorCode::invalid_argument, "the layout was adopted by another context");
  FrameContext& context = lease->context();
  const auto make = [&] {
    return std::make_unique<FrameSetAllocator>(adopted, 0, memory, context.pages);
  };
  return context.kept_for(adopted, make).take();
}

Result<void> Stream::finish() {
  const auto counts = lease_.finish();
  return counts ? Result<void>() : counts.error();
}

}  // namespace ferry::vk
