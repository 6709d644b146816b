#include <ferry/shader/interface.hpp>

#include <algorithm>
#include <array>

#include "message.hpp"

namespace ferry {

const Resource* Interface::find(Slot slot) const {
  const auto found = std::partition_point(resources.begin(), resources.end(),
                                          [&](const Resource& each) { return each.slot < slot; });
  return found != resources.end() && found->slot == slot ? &*found : nullptr;
}

std::string_view to_string(Stage stage) {
  constexpr std::array<std::string_view, 14> names{"vertex",
                                                   "tessellation control",
                                                   "tessellation evaluation",
                                                   "geometry",
                                                   "fragment",
                                                   "compute",
                                                   "task",
                                                   "mesh",
                                                   "ray generation",
                                                   "any hit",
                                                   "closest hit",
                                                   "miss",
                                                   "intersection",
                                                   "callable"};
  return names[static_cast<std::size_t>(stage)];
}

std::string_view to_string(ResourceKind kind) {
  constexpr std::array<std::string_view, 11> names{
      "uniform block",    "storage block",         "push block",
      "sampler",          "sampled image",         "combined image sampler",
      "storage image",    "uniform texel buffer",  "storage texel buffer",
      "input attachment", "acceleration structure"};
  return names[static_cast<std::size_t>(kind)];
}

std::string to_string(const Resource& resource) {
  const auto& names = resource.names.empty() ? resource.type_names : resource.names;
  std::string words = text(to_string(resource.kind));
  if (!names.empty()) words += text(" '", names.front(), "'");
  if (resource.slot != push_slot)
    words += text(" (set ", resource.slot.set, ", binding ", resource.slot.binding, ")");
  return words;
}

}  // namespace ferry
