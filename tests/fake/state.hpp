// All that one driver knows, and how a Vulkan call finds it.
#pragma once

#include <algorithm>
#include <type_traits>

#include "fake/command_buffer.hpp"
#include "fake/driver.hpp"
#include "fake/lock.hpp"

namespace ferry::test::fake {

using FunctionTable = std::map<std::string_view, PFN_vkVoidFunction>;

/// The instance, physical device and device handles all point to it.
struct State {
  Config config;
  FunctionTable functions;

  std::mutex mutex;
  Registry objects;
  std::deque<CommandBuffer> command_buffers;
  std::vector<VkDeviceSize> memory_in_use;
  std::uint32_t memory_objects = 0;
  std::vector<Flush> flushes;

  std::map<std::string_view, std::uint64_t> calls;
  Failure failure{.times = 0};
  std::vector<std::string> failed_calls;
  std::vector<std::string> violations;

  /// VK_SUCCESS, unless it is this call's turn to fail.
  VkResult injected_result(std::string_view function);

  /// Runs `body` under the lock, and records the violation that ends it, if one does.
  template <class Body>
  void guard(std::string_view call, const Body& body) {
    const Lock lock(mutex);
    try {
      body();
    } catch (const Violation& violation) {
      violations.push_back(fmt::format("{}: {}", call, violation.what()));
    }
  }
};

/// Each file of the driver adds the functions that it implements.
void add_device_functions(FunctionTable& table);
void add_feature_functions(FunctionTable& table);
void add_memory_functions(FunctionTable& table);
void add_image_functions(FunctionTable& table);
void add_layout_functions(FunctionTable& table);
void add_pool_functions(FunctionTable& table);
void add_write_functions(FunctionTable& table);
void add_binding_functions(FunctionTable& table);
void add_draw_functions(FunctionTable& table);
void add_transfer_functions(FunctionTable& table);

PFN_vkVoidFunction VKAPI_CALL find_function(VkInstance instance, const char* name);
/// A violation unless the layout provides all that the shaders use.
std::shared_ptr<Pipeline> create_pipeline(State& state, const PipelineInfo& info);
VkShaderStageFlags stage_flags(StageMask stages);
/// Ignores `write.dstSet`.
void write_descriptors(const State& state, DescriptorSet& set, const VkWriteDescriptorSet& write);

/// The struct of that type in a pNext chain, or null.
template <class T>
const T* find_in_chain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const T*>(link);
}

/// A call that fails leaves its output undefined; but descriptor sets, which it makes null.
template <class Argument>
void spoil_if_output(Argument argument) {
  using Output = std::remove_pointer_t<Argument>;
  if constexpr (std::is_pointer_v<Output> && !std::is_const_v<Output>) {
    *argument =
        std::is_same_v<Output, VkDescriptorSet> ? nullptr : reinterpret_cast<Output>(0xCDCD);
  }
}

template <std::size_t Size>
struct FunctionName {
  constexpr FunctionName(const char (&name)[Size]) { std::copy_n(name, Size, text); }
  char text[Size]{};
};

/// Turns `Body`, which takes a State& or a CommandBuffer& in place of the first handle, into the
/// Vulkan function of type `Function`.
template <FunctionName Name, auto Body, class Function>
struct Entry;

template <FunctionName Name, auto Body, class Handle, class... Arguments>
struct Entry<Name, Body, VkResult(VKAPI_PTR*)(Handle, Arguments...)> {
  static VkResult VKAPI_CALL call(Handle handle, Arguments... arguments) {
    State& state = *reinterpret_cast<State*>(handle);
    VkResult result = VK_ERROR_VALIDATION_FAILED_EXT;
    state.guard(Name.text, [&] {
      ++state.calls[Name.text];
      const VkResult injected = state.injected_result(Name.text);
      result = injected != VK_SUCCESS ? injected : Body(state, arguments...);
      if (injected != VK_SUCCESS) (spoil_if_output(arguments), ...);
    });
    return result;
  }
};

template <FunctionName Name, auto Body, class Handle, class... Arguments>
struct Entry<Name, Body, void(VKAPI_PTR*)(Handle, Arguments...)> {
  static void VKAPI_CALL call(Handle handle, Arguments... arguments) {
    if constexpr (std::is_same_v<Handle, VkCommandBuffer>) {
      CommandBuffer& commands = *reinterpret_cast<CommandBuffer*>(handle);
      commands.state.guard(Name.text, [&] {
        ++commands.state.calls[Name.text];
        commands.add_command(Name.text);
        Body(commands, arguments...);
      });
    } else {
      State& state = *reinterpret_cast<State*>(handle);
      state.guard(Name.text, [&] {
        ++state.calls[Name.text];
        Body(state, arguments...);
      });
    }
  }
};

/// An element of a FunctionTable.
#define FERRY_FAKE_ENTRY(name, body) \
  { #name, reinterpret_cast < PFN_vkVoidFunction>(&Entry <#name, body, PFN_##name>::call) }

/// The body of a vkDestroy* that has no rule of its own.
template <class T, class Handle>
void destroy(State& state, Handle handle, const VkAllocationCallbacks*) {
  if (handle != VK_NULL_HANDLE) state.objects.destroy(*state.objects.get<T>(handle));
}

}  // namespace ferry::test::fake
