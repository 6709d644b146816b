#include "vulkan/binding/set_shape.hpp"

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
    if (binding.filler == Filler::host) has_host_objects = true;
  }
}

}  // namespace ferry::vk
