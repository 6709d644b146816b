#include "resources/family.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry {

Result<std::shared_ptr<const FamilyLayout>> Family::publish(
    const std::shared_ptr<FamilyLayout>& layout, std::span<const ObjectBinding> defaults) {
  const std::lock_guard lock(mutex_);
  for (const auto& each : tables_) {
    const auto table = each.lock();
    if (!table || !layout->schema.find_resource(table->block.view())) continue;
    if (auto format = TableFormat::make(*layout, backend->traits, *table); !format)
      return within(format.error(), "a table of ", to_string(*table->type));
  }
  for (const ObjectBinding& binding : defaults) {
    const auto bound = BoundObject::make(*layout, *backend, binding);
    if (!bound) return within(bound.error(), "a default");
    defaults_.push_back(bound->given);
  }
  // The shaders of a reload may have no place for one.
  for (const auto& object : defaults_) {
    if (auto bound = BoundObject::make(*layout, *backend, object->binding()))
      layout->defaults.push_back(*std::move(bound));
  }
  layout->generation = ++last_generation_;
  // This is a second count of owners, in which materials and idle pools have no part.
  const auto holders = std::make_shared<std::shared_ptr<const FamilyLayout>>(layout);
  std::shared_ptr<const FamilyLayout> held(holders, layout.get());
  layout->held = held;
  std::erase_if(generations_, [](const Generation& each) { return each.held.expired(); });
  generations_.push_back({layout->generation, held});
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

bool Family::is_outgrown(const FamilyLayout& layout) const {
  return layout.generation != last_generation_ && newest().get() != &layout;
}

void Family::add_table(std::weak_ptr<const TableSource> table) {
  const std::lock_guard lock(mutex_);
  if (tables_.size() == tables_.capacity())
    std::erase_if(tables_, [](const auto& each) { return each.expired(); });
  tables_.push_back(std::move(table));
}

const Descriptor* FamilyLayout::array_default(std::uint32_t resource) const {
  const Descriptor* last = nullptr;
  for (const BoundObject& object : defaults) {
    if (object.resource == resource && object.element == 0) last = &object.descriptor;
  }
  return last;
}

Result<void> check_owner(const std::shared_ptr<const FamilyLayout>& program,
                         const Backend& backend) {
  if (program && &program->backend == &backend) return {};
  return fail(ErrorCode::invalid_argument, "the program is another context's, or was moved from");
}

Result<void> check_open(const std::shared_ptr<const FamilyLayout>& layout, const Backend& backend) {
  if (auto own = check_owner(layout, backend); !own || layout->is_open) return own;
  return fail(ErrorCode::invalid_argument,
              "what program() or family() made takes no more programs; use Context::layout()");
}

Result<void> check_reloads_alone(const std::shared_ptr<const FamilyLayout>& layout,
                                 const Backend& backend) {
  if (auto own = check_owner(layout, backend); !own || layout->program_count <= 1) return own;
  return fail(ErrorCode::invalid_argument, "the program is one of ", layout->program_count,
              " that share a layout; give all of them to reload_family()");
}

Result<void> check_reloads_together(const std::shared_ptr<const FamilyLayout>& layout,
                                    const Backend& backend) {
  if (auto own = check_owner(layout, backend); !own || !layout->is_open) return own;
  return fail(ErrorCode::invalid_argument, "the programs of a layout() are reloaded one by one");
}

}  // namespace ferry
