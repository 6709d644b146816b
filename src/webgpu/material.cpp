#include <ferry/layout/dump.hpp>

#include "message.hpp"
#include "webgpu/material_version.hpp"

namespace ferry::webgpu {
namespace {

Error empty() {
  return {ErrorCode::invalid_argument, "the material is empty; Context::material() makes one"};
}

/// Nothing unless `material` has all that `shape` needs.
std::optional<GroupContents> contents_of(const MaterialVersion& material, const GroupShape& shape) {
  using Source = GroupShape::Entry::Source;
  GroupContents contents;
  for (const GroupShape::Entry& entry : shape.entries) {
    if (entry.source == Source::block && material.values[entry.index]) {
      contents.add(entry, material.values[entry.index]->packed.place());
    } else if (entry.source == Source::host && material.objects[entry.index]) {
      contents.entries.push_back(material.objects[entry.index]->bound);
    } else {
      return std::nullopt;
    }
  }
  return contents;
}

Result<const MaterialVersion::Value*> value_at(const MaterialVersion& material,
                                               const Result<std::uint32_t>& block) {
  if (!block) return block.error();
  if (material.values[*block]) return material.values[*block].get();
  return fail(ErrorCode::missing_value, "the material has no value for block '",
              material.family->routes[*block].name, "'");
}

}  // namespace

Result<void> MaterialVersion::assign(const Address* block, const detail::KeptValue& value) {
  const auto index = family->schema.find_material_block(block, *value.type);
  if (!index) return index.error();
  Value made{value};
  made.packed.assign(family->schema.blocks()[*index].copy, value.value.get());
  if (family->deliveries[*index].has_buffer()) {
    auto slot = slots->slot(made.packed.bytes());
    if (!slot) return within(slot.error(), "block '", family->routes[*index].name, "'");
    made.slot = *std::move(slot);
    made.packed.placed_at(*made.slot);
  }
  values[*index] = std::make_shared<const Value>(std::move(made));
  return {};
}

Result<void> MaterialVersion::bind(const Address& where, const HostObject& object) {
  const auto resource = family->schema.find_undeclared(where);
  if (!resource) return resource.error();
  auto bound = Bound::of(object, *family, *resource);
  if (!bound) return bound.error();
  objects[*resource] = {object, *std::move(bound)};
  return {};
}

void MaterialVersion::make_groups() {
  for (const GroupShape& shape : family->shapes) {
    auto contents = contents_of(*this, shape);
    if (!contents || shape.entries.empty()) continue;
    Group& group = groups[shape.index];
    // Within one buffer, a new slot is only a new dynamic offset.
    if (group.contents.entries != contents->entries)
      group.handle = contents->create(*family, shape);
    group.contents = *std::move(contents);
  }
}

void Material::adopt(std::shared_ptr<MaterialVersion> next) {
  next->make_groups();
  id_ = next->slots->heap().next_id();
  version_ = std::move(next);
}

Result<void> Material::assign(const Address* block, const detail::KeptValue& value) {
  if (!version_) return empty();
  auto next = std::make_shared<MaterialVersion>(*version_);
  auto assigned = next->assign(block, value);
  if (assigned) adopt(std::move(next));
  return assigned;
}

Result<void> Material::bind(Address where, const HostObject& object) {
  if (!version_) return empty();
  auto next = std::make_shared<MaterialVersion>(*version_);
  auto bound = next->bind(where, object);
  if (bound) adopt(std::move(next));
  return bound;
}

Result<const void*> Material::find(const Address* block, const HostType& type) const {
  if (!version_) return empty();
  const auto value = value_at(*version_, version_->family->schema.find_material_block(block, type));
  if (!value) return value.error();
  return (*value)->host.value.get();
}

Result<HostObject> Material::bound(Address where) const {
  if (!version_) return empty();
  const Schema& schema = version_->family->schema;
  const auto resource = schema.find_undeclared(where);
  if (!resource) return resource.error();
  if (const auto* object = version_->find(*resource)) return object->given;
  return fail(ErrorCode::missing_value, "the material has nothing for ",
              to_string(schema.resources()[*resource]));
}

Result<std::string> Material::dump(Address block) const {
  if (!version_) return empty();
  const Schema& schema = version_->family->schema;
  const auto index = schema.find_block(block);
  const auto value = value_at(*version_, index);
  if (!value) return value.error();
  return ferry::dump(*schema.resource_of(schema.blocks()[*index]).block, (*value)->packed.bytes());
}

}  // namespace ferry::webgpu
