#include "vulkan/driver_faults.hpp"

#include <array>
#include <cstdint>

namespace ferry::vk {
namespace {

struct KnownFault {
  bool DriverFaults::*fault;
  std::uint32_t vendor;
  /// The first driver version that was seen without it.
  std::uint32_t absent_from;
};

// VK_VENDOR_ID_MESA is lavapipe. Both faults were seen in Mesa 22.3.
constexpr std::array<KnownFault, 2> known_faults{{
    {&DriverFaults::needs_every_sampler, VK_VENDOR_ID_MESA, VK_MAKE_API_VERSION(0, 26, 2, 0)},
    {&DriverFaults::helpers_skip_storage_reads, VK_VENDOR_ID_MESA,
     VK_MAKE_API_VERSION(0, 26, 2, 0)},
}};

}  // namespace

DriverFaults DriverFaults::of(const VkPhysicalDeviceProperties& device) {
  DriverFaults faults;
  for (const KnownFault& known : known_faults) {
    if (device.vendorID == known.vendor && device.driverVersion < known.absent_from) {
      faults.*known.fault = true;
    }
  }
  return faults;
}

}  // namespace ferry::vk
