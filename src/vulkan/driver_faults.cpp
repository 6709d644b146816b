#include "vulkan/driver_faults.hpp"

#include <array>
#include <cstdint>

namespace ferry::vk {
namespace {

struct KnownFault {
  bool DriverFaults::*fault;
  std::uint32_t vendor;
  /// The driver versions that may have it: from `first`, and below `end`.
  std::uint32_t first;
  std::uint32_t end;
  std::string_view description;
};

// VK_VENDOR_ID_MESA is lavapipe, which was run in these two versions. Those between get both's
// faults.
constexpr std::uint32_t after_mesa_22_3 = VK_MAKE_API_VERSION(0, 23, 0, 0);
constexpr std::uint32_t mesa_26_2 = VK_MAKE_API_VERSION(0, 26, 2, 0);

constexpr std::uint32_t apple = 0x106B;

constexpr std::array<KnownFault, 7> known_faults{{
    {&DriverFaults::needs_every_sampler, VK_VENDOR_ID_MESA, 0, mesa_26_2,
     "it crashes on unwritten samplers"},
    {&DriverFaults::needs_every_inline_block, VK_VENDOR_ID_MESA, 0, mesa_26_2,
     "it crashes on unbound inline blocks"},
    {&DriverFaults::helpers_skip_storage_reads, VK_VENDOR_ID_MESA, 0, mesa_26_2,
     "its helper invocations read zero from storage buffers"},
    {&DriverFaults::misplaces_inline_after_gaps, VK_VENDOR_ID_MESA, after_mesa_22_3, UINT32_MAX,
     "it misplaces inline blocks after unused binding numbers"},
    {&DriverFaults::maps_each_set, VK_VENDOR_ID_MESA, after_mesa_22_3, UINT32_MAX,
     "it crashes near 65,000 descriptor sets"},
    {&DriverFaults::ignores_variable_counts, VK_VENDOR_ID_MESA, after_mesa_22_3, UINT32_MAX,
     "it allocates variable-length descriptor arrays at full length"},
    {&DriverFaults::mistranslates_bindless, apple, 0, UINT32_MAX,
     "it may mistranslate bindless arrays"},
}};

}  // namespace

DriverFaults DriverFaults::of(const VkPhysicalDeviceProperties& device) {
  DriverFaults faults;
  for (const KnownFault& known : known_faults) {
    if (device.vendorID == known.vendor && device.driverVersion >= known.first &&
        device.driverVersion < known.end) {
      faults.*known.fault = true;
    }
  }
  return faults;
}

std::vector<std::string_view> DriverFaults::descriptions() const {
  std::vector<std::string_view> all;
  for (const KnownFault& known : known_faults) {
    if (this->*known.fault) all.push_back(known.description);
  }
  return all;
}

}  // namespace ferry::vk
