// A Vulkan driver that draws nothing and forgives nothing, so that tests see what lavapipe hides.
//
// It keeps what a real GPU would read, and reports in words each rule that a call breaks. A call
// that breaks one stops there. The handle of a destroyed object goes to the next of its kind.
#pragma once

#include <bit>
#include <memory>
#include <span>

#include "fake/config.hpp"
#include "fake/execution.hpp"

namespace ferry::test::fake {

struct State;

/// Makes a Vulkan call on a driver: FERRY_FAKE(driver, vkCmdDraw)(commands, 3, 1, 0, 0).
#define FERRY_FAKE(driver, name) \
  reinterpret_cast<PFN_##name>((driver).get_instance_proc_addr()((driver).instance(), #name))

struct PipelineInfo {
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::vector<std::span<const std::uint32_t>> stages;
  /// Whether it has no dynamic state, so that binding it undoes what the commands had set.
  bool has_fixed_state = false;
};

struct Flush {
  VkDeviceSize begin = 0;
  VkDeviceSize end = 0;

  friend bool operator==(const Flush&, const Flush&) = default;
};

/// A live object that was created through Vulkan.
struct ObjectInfo {
  VkObjectType type = VK_OBJECT_TYPE_UNKNOWN;
  /// From vkSetDebugUtilsObjectNameEXT.
  std::string name;
};

/// The sum of what the live descriptor pools were created with.
struct PoolCapacity {
  std::uint64_t sets = 0;
  std::uint64_t inline_bindings = 0;
  std::uint64_t inline_bytes = 0;
};

/// One device. Drivers share nothing, and every call is safe on any thread.
class Driver {
 public:
  explicit Driver(Config config = {});
  ~Driver();

  [[nodiscard]] VkInstance instance() const;
  [[nodiscard]] VkPhysicalDevice physical_device() const;
  [[nodiscard]] VkDevice device() const;
  [[nodiscard]] PFN_vkGetInstanceProcAddr get_instance_proc_addr() const;
  [[nodiscard]] const Config& config() const;

  /// The host's own objects. None of them counts as a leak.
  VkPipeline create_pipeline(const PipelineInfo& info);
  VkImageView create_image_view();
  VkSampler create_sampler();
  VkBufferView create_buffer_view();
  /// For any use, in coherent memory outside the heaps.
  VkBuffer create_buffer(std::span<const std::byte> contents);
  template <class Handle>
  void destroy(Handle handle) {
    destroy_object(std::bit_cast<std::uint64_t>(handle));
  }
  /// Of the object that has this handle now; 0 if none has.
  template <class Handle>
  [[nodiscard]] Id id_of(Handle handle) const {
    return id_of_object(std::bit_cast<std::uint64_t>(handle));
  }

  /// A command buffer in the recording state.
  VkCommandBuffer begin();
  /// Runs it at once. It stays pending, and all that it read must stay as it is, until retire().
  Execution submit(VkCommandBuffer commands, std::uint32_t queue_family = 0);
  /// The two halves of submit(), for a GPU that lags: it reads memory and descriptors only when it
  /// executes. Execute in the order of the queue.
  void enqueue(VkCommandBuffer commands, std::uint32_t queue_family = 0);
  Execution execute(VkCommandBuffer commands);
  /// Lets its submit finish, and keeps it to be submitted again.
  void rewind(VkCommandBuffer commands);
  /// Frees a command buffer, whose submit has finished or will never be made.
  void retire(VkCommandBuffer commands);

  /// Replaces the previous failure, and counts calls from now.
  void fail(Failure failure);
  /// The function of each call that fail() made fail.
  [[nodiscard]] std::vector<std::string> failed_calls() const;

  /// The rules broken since the last call, one line for each.
  [[nodiscard]] std::vector<std::string> take_violations();
  /// Each object that was created through Vulkan and is still alive.
  [[nodiscard]] std::vector<std::string> leaks() const;
  /// The same, and the descriptor sets too.
  [[nodiscard]] std::vector<ObjectInfo> objects() const;
  [[nodiscard]] std::uint64_t count(VkObjectType type) const;
  [[nodiscard]] PoolCapacity pool_capacity() const;

  [[nodiscard]] std::uint64_t calls(std::string_view function) const;
  /// The live bytes of each memory type.
  [[nodiscard]] std::vector<VkDeviceSize> memory_in_use() const;
  /// Every range flushed so far, counted from the start of its memory object.
  [[nodiscard]] std::vector<Flush> flushes() const;
  void forget_flushes();

 private:
  void destroy_object(std::uint64_t handle);
  [[nodiscard]] Id id_of_object(std::uint64_t handle) const;

  std::unique_ptr<State> state_;
};

}  // namespace ferry::test::fake
