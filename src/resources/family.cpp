#include "resources/family.hpp"

#include <ferry/layout/dump.hpp>
#include <ferry/resources/program.hpp>

#include <algorithm>

#include "message.hpp"

namespace ferry {

Result<std::shared_ptr<const FamilyLayout>> Family::publish(
    const std::shared_ptr<FamilyLayout>& layout) {
  const std::lock_guard lock(mutex_);
  for (const auto& each : tables_) {
    const auto table = each.lock();
    if (!table || !layout->schema.find_resource(table->block.view())) continue;
    if (auto format = TableFormat::make(*layout, backend->traits, *table); !format)
      return within(format.error(), "a table of ", to_string(*table->type));
  }
  layout->generation = ++last_generation_;
  // This is a second count of owners, in which materials and idle pools have no part.
  const auto holders = std::make_shared<std::shared_ptr<const FamilyLayout>>(layout);
  std::shared_ptr<const FamilyLayout> held(holders, layout.get());
  layout->held = held;
  std::erase_if(generations_, [](const Generation& each) { return each.held.expired(); });
  generations_.push_back({last_generation_, held});
  return held;
}

std::shared_ptr<const FamilyLayout> Family::newest() const {
  const std::lock_guard lock(mutex_);
  for (std::size_t rest = generations_.size(); rest != 0; --rest) {
    if (auto held = generations_[rest - 1].held.lock()) return held;
  }
  return nullptr;
}

bool Family::is_held(std::uint64_t generation) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(generations_, generation, &Generation::number);
  return found != generations_.end() && !found->held.expired();
}

void Family::add_table(std::weak_ptr<const TableSource> table) {
  const std::lock_guard lock(mutex_);
  if (tables_.size() == tables_.capacity())
    std::erase_if(tables_, [](const auto& each) { return each.expired(); });
  tables_.push_back(std::move(table));
}

Result<void> check_owner(const std::shared_ptr<const FamilyLayout>& program,
                         const Backend& backend) {
  if (program && &program->backend == &backend) return {};
  return fail(ErrorCode::invalid_argument, "the program is another context's, or was moved from");
}

AnyProgram::AnyProgram(std::shared_ptr<const FamilyLayout> family, std::uint32_t index)
    : family_(std::move(family)), index_(index), plan_(family_->programs[index]) {}

std::span<const BlockRoute> AnyProgram::routes() const { return family_->routes; }

Result<std::string> AnyProgram::dump_value(const Address& block, detail::Value value) const {
  const Schema& schema = family_->schema;
  const auto id = schema.find_block(block, *value.type);
  if (!id) return id.error();
  const Schema::Block& declared = schema.blocks()[*id];
  std::vector<std::byte> bytes(declared.copy.packed_size(value.data, *value.type));
  declared.copy.pack(bytes.data(), value.data, *value.type);
  return ferry::dump(*schema.resource_of(declared).block, bytes);
}

}  // namespace ferry
