#include "vulkan/device/driver_faults.hpp"

#include <array>
#include <cstdint>

#include "mesa_version.hpp"

namespace ferry::vk {
namespace {

struct KnownFault {
  bool DriverFaults::*fault;
  std::string_view description;
  VkDriverId driver;
  /// For a driver of Mesa's, the major versions that may have the fault: from `first`, and below
  /// `end`.
  std::uint32_t first = 0;
  std::uint32_t end = UINT32_MAX;
};

// Lavapipe was run in Mesa 22.3, 25.0 and 26.2. Mesa 23 and 24 get the workarounds of both sides.
constexpr VkDriverId lavapipe = VK_DRIVER_ID_MESA_LLVMPIPE;

constexpr std::array<KnownFault, 9> known_faults{{
    {&DriverFaults::needs_every_sampler, "it crashes on unwritten samplers", lavapipe, 0,
     mended_lavapipe},
    {&DriverFaults::needs_every_inline_block, "it crashes on unbound inline blocks", lavapipe, 0,
     mended_lavapipe},
    {&DriverFaults::helpers_skip_storage_reads,
     "its helper invocations read zero from storage buffers", lavapipe, 0, mended_lavapipe},
    {&DriverFaults::ignores_index_offsets, "its indirect draws ignore the index buffer's offset",
     lavapipe, 0, mended_lavapipe},
    {&DriverFaults::maps_each_set, "it crashes near 65,000 descriptor sets", lavapipe, 23},
    {&DriverFaults::ignores_variable_counts,
     "it allocates variable-length descriptor arrays at full length", lavapipe, 23},
    {&DriverFaults::reads_past_variable_counts,
     "it reads variable-length descriptor arrays at full length", VK_DRIVER_ID_GOOGLE_SWIFTSHADER},
    {&DriverFaults::mistranslates_bindless, "it may mistranslate bindless arrays",
     VK_DRIVER_ID_MOLTENVK},
    {&DriverFaults::rounds_ranges, "it rounds buffer ranges up to 4 bytes", VK_DRIVER_ID_MESA_RADV},
}};

}  // namespace

DriverFaults DriverFaults::of(const VkPhysicalDeviceDriverProperties& driver) {
  // A driver that does not tell its version gets the workarounds of every version.
  const std::optional<std::uint32_t> version = mesa_major_version(driver.driverInfo);
  DriverFaults faults;
  for (const KnownFault& known : known_faults) {
    faults.*known.fault |= driver.driverID == known.driver &&
                           (!version || (*version >= known.first && *version < known.end));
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
