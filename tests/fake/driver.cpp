#include "fake/driver.hpp"

#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

template <class T>
std::shared_ptr<T> create_for_test(State& state) {
  const Lock lock(state.mutex);
  auto object = state.objects.create<T>();
  object->of_the_test = true;
  return object;
}

/// A copy of one of the state's members, made under the lock.
template <class T>
T copy_of(State& state, T State::*member) {
  const Lock lock(state.mutex);
  return state.*member;
}

}  // namespace

Driver::Driver(Config config) : state_(std::make_unique<State>()) {
  for (const auto add :
       {add_device_functions, add_feature_functions, add_memory_functions, add_image_functions,
        add_layout_functions, add_pool_functions, add_write_functions, add_binding_functions,
        add_draw_functions, add_transfer_functions}) {
    add(state_->functions);
  }
  state_->functions.erase(config.missing_function);
  if (!config.debug_utils) state_->functions.erase("vkSetDebugUtilsObjectNameEXT");
  if (!config.has_extension(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)) {
    state_->functions.erase("vkCmdPushDescriptorSetKHR");
  }
  if (!config.has_vulkan_1_3()) state_->functions.erase("vkCmdSetCullMode");
  if (!config.has_extension(VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME))
    state_->functions.erase("vkCmdSetCullModeEXT");
  state_->memory_in_use.resize(config.memory_types.size());
  state_->config = std::move(config);
}

Driver::~Driver() = default;

VkInstance Driver::instance() const { return reinterpret_cast<VkInstance>(state_.get()); }

VkPhysicalDevice Driver::physical_device() const {
  return reinterpret_cast<VkPhysicalDevice>(state_.get());
}

VkDevice Driver::device() const { return reinterpret_cast<VkDevice>(state_.get()); }

PFN_vkGetInstanceProcAddr Driver::get_instance_proc_addr() const { return find_function; }

const Config& Driver::config() const { return state_->config; }

VkPipeline Driver::create_pipeline(const PipelineInfo& info) {
  VkPipeline handle = VK_NULL_HANDLE;
  state_->guard("create_pipeline", [&] {
    const auto pipeline = fake::create_pipeline(*state_, info);
    pipeline->of_the_test = true;
    handle = handle_of<VkPipeline>(*pipeline);
  });
  return handle;
}

VkImageView Driver::create_image_view() {
  return handle_of<VkImageView>(*create_for_test<ImageView>(*state_));
}

VkSampler Driver::create_sampler() {
  return handle_of<VkSampler>(*create_for_test<Sampler>(*state_));
}

VkBufferView Driver::create_buffer_view() {
  return handle_of<VkBufferView>(*create_for_test<BufferView>(*state_));
}

VkBuffer Driver::create_buffer(std::span<const std::byte> contents) {
  const auto buffer = create_for_test<Buffer>(*state_);
  buffer->size = contents.size();
  buffer->usage = ~VkBufferUsageFlags{0};
  buffer->memory = std::make_shared<Memory>();
  buffer->memory->host.assign(contents.begin(), contents.end());
  return handle_of<VkBuffer>(*buffer);
}

void Driver::destroy_object(std::uint64_t handle) {
  state_->guard("destroy", [&] {
    const auto object = state_->objects.find(handle);
    require(object != nullptr, "the object is null, destroyed or another device's");
    state_->objects.destroy(*object);
  });
}

Id Driver::id_of_object(std::uint64_t handle) const {
  const Lock lock(state_->mutex);
  return fake::id_of(state_->objects.find(handle).get());
}

VkCommandBuffer Driver::begin() {
  const Lock lock(state_->mutex);
  std::deque<CommandBuffer>& all = state_->command_buffers;
  const auto spare = std::find_if(all.begin(), all.end(), std::mem_fn(&CommandBuffer::is_free));
  CommandBuffer& commands = spare != all.end() ? *spare : all.emplace_back(*state_);
  commands.begin();
  return reinterpret_cast<VkCommandBuffer>(&commands);
}

Execution Driver::submit(VkCommandBuffer commands, std::uint32_t queue_family) {
  Execution execution;
  state_->guard("submit", [&] {
    auto& buffer = *reinterpret_cast<CommandBuffer*>(commands);
    buffer.enqueue(queue_family);
    buffer.execute(execution);
  });
  return execution;
}

void Driver::enqueue(VkCommandBuffer commands, std::uint32_t queue_family) {
  state_->guard("enqueue",
                [&] { reinterpret_cast<CommandBuffer*>(commands)->enqueue(queue_family); });
}

Execution Driver::execute(VkCommandBuffer commands) {
  Execution execution;
  state_->guard("execute", [&] { reinterpret_cast<CommandBuffer*>(commands)->execute(execution); });
  return execution;
}

void Driver::rewind(VkCommandBuffer commands) {
  state_->guard("rewind", [&] { reinterpret_cast<CommandBuffer*>(commands)->rewind(); });
}

void Driver::retire(VkCommandBuffer commands) {
  state_->guard("retire", [&] { reinterpret_cast<CommandBuffer*>(commands)->retire(); });
}

void Driver::fail(Failure failure) {
  const Lock lock(state_->mutex);
  state_->failure = std::move(failure);
}

std::vector<std::string> Driver::failed_calls() const {
  return copy_of(*state_, &State::failed_calls);
}

std::vector<std::string> Driver::take_violations() {
  const Lock lock(state_->mutex);
  return std::exchange(state_->violations, {});
}

std::vector<std::string> Driver::leaks() const {
  const Lock lock(state_->mutex);
  std::vector<std::string> leaks;
  for (const Object* object : state_->objects.created_through_vulkan()) {
    if (object->type == VK_OBJECT_TYPE_DESCRIPTOR_SET) continue;  // it goes with its pool
    leaks.push_back(fmt::format("{} {}", object->kind, object->id));
  }
  return leaks;
}

std::vector<ObjectInfo> Driver::objects() const {
  const Lock lock(state_->mutex);
  std::vector<ObjectInfo> all;
  for (const Object* object : state_->objects.created_through_vulkan()) {
    all.push_back({object->type, object->name});
  }
  return all;
}

std::uint64_t Driver::count(VkObjectType type) const {
  std::uint64_t count = 0;
  for (const ObjectInfo& object : objects()) count += object.type == type ? 1 : 0;
  return count;
}

PoolCapacity Driver::pool_capacity() const {
  const Lock lock(state_->mutex);
  PoolCapacity sum;
  for (Object* object : state_->objects.created_through_vulkan()) {
    if (auto* pool = dynamic_cast<DescriptorPool*>(object)) {
      sum.sets += pool->capacity.sets;
      sum.inline_bindings += pool->capacity.inline_bindings;
      sum.inline_bytes += pool->capacity.descriptors[inline_block];
    }
  }
  return sum;
}

std::uint64_t Driver::calls(std::string_view function) const {
  return copy_of(*state_, &State::calls)[function];
}

std::vector<VkDeviceSize> Driver::memory_in_use() const {
  return copy_of(*state_, &State::memory_in_use);
}

std::vector<Flush> Driver::flushes() const { return copy_of(*state_, &State::flushes); }

void Driver::forget_flushes() {
  const Lock lock(state_->mutex);
  state_->flushes.clear();
}

}  // namespace ferry::test::fake
