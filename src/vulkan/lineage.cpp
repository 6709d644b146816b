#include "vulkan/lineage.hpp"

#include <algorithm>

#include "message.hpp"
#include "vulkan/family.hpp"

namespace ferry::vk {

std::shared_ptr<const Family> Lineage::publish(const std::shared_ptr<Family>& family) {
  const std::lock_guard lock(mutex_);
  family->generation = ++last_generation_;
  // A second count of owners, which materials and idle pools have no part in.
  const auto holders = std::make_shared<std::shared_ptr<const Family>>(family);
  std::shared_ptr<const Family> held(holders, family.get());
  family->held = held;
  std::erase_if(generations_, [](const Generation& each) { return each.held.expired(); });
  generations_.push_back({last_generation_, held});
  return held;
}

std::shared_ptr<const Family> Lineage::newest() const {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Family> newest;
  for (const Generation& each : generations_) {
    if (auto held = each.held.lock()) newest = std::move(held);
  }
  return newest;
}

bool Lineage::is_held(std::uint64_t generation) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(generations_, generation, &Generation::number);
  return found != generations_.end() && !found->held.expired();
}

void Lineage::add_table(std::weak_ptr<const TableSource> table) {
  const std::lock_guard lock(mutex_);
  if (tables_.size() == tables_.capacity())
    std::erase_if(tables_, [](const auto& each) { return each.expired(); });
  tables_.push_back(std::move(table));
}

Result<void> Lineage::check_tables(const Family& family) const {
  const std::lock_guard lock(mutex_);
  for (const auto& each : tables_) {
    const auto table = each.lock();
    if (!table || !family.schema.find_resource(table->block.view())) continue;
    if (auto format = TableFormat::make(family, *table); !format)
      return within(format.error(), "a table of ", to_string(*table->type));
  }
  return {};
}

}  // namespace ferry::vk
