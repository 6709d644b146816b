#include "vulkan/conversions.hpp"

#include "vulkan/lineage.hpp"
#include "vulkan/material_version.hpp"

namespace ferry::vk {

Conversions::Conversions() = default;

Conversions::~Conversions() { const std::unique_ptr<Node> owned(first_.load()); }

Result<const MaterialVersion*> Conversions::find_or_make(const MaterialVersion& original,
                                                         const Family& family) {
  if (const MaterialVersion* known = find(family.generation)) return known;
  const std::lock_guard lock(family.lineage->converting);
  if (const MaterialVersion* known = find(family.generation)) return known;

  Node* unused = nullptr;
  for (Node* node = first_.load(); node != nullptr; node = node->next.get()) {
    if (family.lineage->is_held(node->generation)) continue;
    node->version.reset();
    unused = node;
  }
  // It does not own the family, or every material would keep the shaders of earlier reloads.
  auto version = std::make_unique<MaterialVersion>(
      std::shared_ptr<const Family>(std::shared_ptr<const Family>(), &family), original.store);
  if (auto taken = version->take_parts(original); !taken) return taken.error();
  if (auto written = version->settle(); !written) return written.error();

  if (unused == nullptr) {
    unused = new Node{.next = std::unique_ptr<Node>(first_.load())};
    first_.store(unused, std::memory_order_release);
  }
  unused->version = std::move(version);
  unused->generation.store(family.generation, std::memory_order_release);
  return unused->version.get();
}

}  // namespace ferry::vk
