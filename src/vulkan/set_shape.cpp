#include "vulkan/set_shape.hpp"

#include <algorithm>

namespace ferry::vk {

SetShape::SetShape(std::vector<SetBinding> unsorted, VkDescriptorSetLayoutCreateFlags layout_flags)
    : bindings(std::move(unsorted)), flags(layout_flags) {
  std::ranges::sort(bindings, {}, [](const SetBinding& each) { return each.layout.binding; });
  for (SetBinding& binding : bindings) {
    std::uint32_t& total = binding.is_inline() ? inline_bytes : descriptor_count;
    binding.first = total;
    total += binding.layout.descriptorCount;
    if (binding.is_inline()) ++inline_count;
    if (binding.is_dynamic()) dynamic_count += binding.layout.descriptorCount;
    if (binding.filler == Filler::host) has_host_objects = true;
  }
}

std::optional<Location> SetShape::locate(std::uint32_t set, std::uint32_t binding) const {
  // Dynamic offsets go in the order of binding numbers, whatever the order of declaration.
  std::uint32_t dynamic_before = 0;
  for (const SetBinding& each : bindings) {
    if (each.layout.binding == binding) {
      return Location{set, each.first,
                      each.is_dynamic() ? std::optional(dynamic_before) : std::nullopt};
    }
    if (each.is_dynamic()) dynamic_before += each.layout.descriptorCount;
  }
  return std::nullopt;
}

}  // namespace ferry::vk
