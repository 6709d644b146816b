#include "vulkan/devices.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

namespace ferry::test {

std::uint32_t layer_version() {
  for (const auto& layer : gpu::enumerate<VkLayerProperties>("vkEnumerateInstanceLayerProperties",
                                                             vkEnumerateInstanceLayerProperties)) {
    if (std::string_view(layer.layerName) == "VK_LAYER_KHRONOS_validation")
      return layer.specVersion;
  }
  return 0;
}

namespace {

/// What DeviceKind::modern adds to a VkDeviceCreateInfo, which then points into it.
class ModernFeatures {
 public:
  void enable(const gpu::Device& device, VkDeviceCreateInfo& info) {
    if (device.api_version() < VK_API_VERSION_1_3) return;
    const auto listed = FERRY_GPU_LIST(VkExtensionProperties, vkEnumerateDeviceExtensionProperties,
                                       device.physical(), nullptr);
    names_.assign(info.ppEnabledExtensionNames,
                  info.ppEnabledExtensionNames + info.enabledExtensionCount);
    // Each of these structs starts with its main feature, and only the first `count` are enabled.
    const auto add = [&](const char* name, auto& features, std::size_t count = 1) {
      if (!gpu::lists(listed, name)) return false;
      VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features};
      vkGetPhysicalDeviceFeatures2(device.physical(), &all);
      const std::span flags(reinterpret_cast<VkBool32*>(&features.pNext + 1),
                            (sizeof features - sizeof(VkBaseOutStructure)) / sizeof(VkBool32));
      if (flags.front() != VK_TRUE) return false;
      std::ranges::fill(flags.subspan(count), VK_FALSE);
      features.pNext = const_cast<void*>(std::exchange(info.pNext, &features));
      names_.push_back(name);
      added.emplace(name);
      return true;
    };
    if (add("VK_KHR_buffer_device_address", addresses_) &&
        add("VK_KHR_acceleration_structure", structures_)) {
      names_.push_back("VK_KHR_deferred_host_operations");
      add("VK_KHR_ray_tracing_pipeline", tracing_);
      add("VK_KHR_ray_query", queries_);
    }
    add("VK_EXT_mesh_shader", meshes_, 2);
    if (add("VK_EXT_graphics_pipeline_library", libraries_))
      names_.push_back("VK_KHR_pipeline_library");
    // A validation layer complains of an extension that is newer than itself.
    if (layer_version() >= VK_MAKE_API_VERSION(0, 1, 3, 246) &&
        add("VK_KHR_dynamic_rendering", rendering_))
      add("VK_EXT_shader_object", shader_objects_);
    info.enabledExtensionCount = static_cast<std::uint32_t>(names_.size());
    info.ppEnabledExtensionNames = names_.data();
  }

  std::set<std::string> added;

 private:
  std::vector<const char*> names_;
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR tracing_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR};
  VkPhysicalDeviceRayQueryFeaturesKHR queries_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR};
  VkPhysicalDeviceMeshShaderFeaturesEXT meshes_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
  VkPhysicalDeviceDynamicRenderingFeatures rendering_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES};
  /// The oldest headers that we support lack VkPhysicalDeviceShaderObjectFeaturesEXT.
  struct {
    VkStructureType type = static_cast<VkStructureType>(1000482000);
    void* pNext = nullptr;  // NOLINT(readability-identifier-naming): add() needs Vulkan's name.
    VkBool32 shader_object = VK_FALSE;
  } shader_objects_;
};

class Devices : public testing::Environment {
 public:
  const SharedDevice& get(DeviceKind kind) {
    if (!made_.contains(kind)) made_.emplace(kind, create(kind));
    return made_.at(kind);
  }

  void TearDown() override {
    for (auto& [kind, shared] : made_) {
      shared.device.reset();
      for (const std::string& message : shared.log->take()) ADD_FAILURE() << message;
    }
    made_.clear();
  }

 private:
  static SharedDevice create(DeviceKind kind) {
    using tool::host::Extensions;
    gpu::DeviceOptions options{
        .validation = std::make_shared<gpu::ValidationLog>(),
        .multi_draw_indirect = kind != DeviceKind::no_multi_draw,
        .draw_indirect_first_instance = kind != DeviceKind::no_first_instance,
        .max_api_version = kind == DeviceKind::vulkan_1_1 ? VK_API_VERSION_1_1 : VK_API_VERSION_1_3,
        .second_queue = kind == DeviceKind::full};
    ModernFeatures modern;
    if (kind == DeviceKind::modern)
      options.enable = [&](const gpu::Device& device, auto& info) { modern.enable(device, info); };
    const auto extensions =
        kind == DeviceKind::no_extensions ? Extensions::none : Extensions::requested;
    return {options.validation, std::make_unique<tool::host::Device>(options, extensions),
            modern.added};
  }

  std::map<DeviceKind, SharedDevice> made_;
};

// GoogleTest owns it.
Devices* const devices = static_cast<Devices*>(testing::AddGlobalTestEnvironment(new Devices));

}  // namespace

const SharedDevice& shared_device(DeviceKind kind) { return devices->get(kind); }

}  // namespace ferry::test
