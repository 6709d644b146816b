#include <ferry/layout/dump.hpp>
#include <ferry/vulkan/material.hpp>

#include "vulkan/material_version.hpp"

namespace ferry::vk {
namespace {

Error empty() {
  return {ErrorCode::invalid_argument, "the material is empty; Context::material() makes one"};
}

}  // namespace

template <class Edit>
Result<void> Material::edit(Edit change) {
  if (!version_) return empty();
  auto next = std::make_shared<MaterialVersion>(*version_);
  if (auto changed = change(*next); !changed) return changed;
  return adopt(std::move(next));
}

Result<void> Material::adopt(std::shared_ptr<MaterialVersion> next) {
  if (auto written = next->write_sets(); !written) return written;
  id_ = next->id;
  version_ = std::move(next);
  return {};
}

Result<void> Material::assign(const Address* block, const Kept& value) {
  return edit([&](MaterialVersion& next) { return next.assign(block, value); });
}

Result<void> Material::write(Address block, std::uint32_t offset,
                             std::span<const std::byte> bytes) {
  return edit([&](MaterialVersion& next) { return next.overwrite(block, offset, bytes); });
}

Result<void> Material::bind(Address where, const HostObject& object, std::uint32_t element) {
  return edit([&](MaterialVersion& next) { return next.bind(where, object, element); });
}

Result<HostObject> Material::bound(Address where, std::uint32_t element) const {
  if (!version_) return empty();
  return version_->bound(where, element);
}

Result<std::string> Material::dump(Address block) const {
  if (!version_) return empty();
  const Schema& schema = version_->family->schema;
  const auto index = version_->valued(schema.find_block(block));
  if (!index) return index.error();
  return ferry::dump(*schema.resource_of(schema.blocks()[*index]).block,
                     version_->values[*index]->packed.bytes());
}

Result<std::uint32_t> Material::find_value(const Address* block, const HostType& type) const {
  if (!version_) return empty();
  const Schema& schema = version_->family->schema;
  return version_->valued(block != nullptr ? schema.find_block(*block, type)
                                           : schema.find_block(type, Schema::Use::material));
}

const void* Material::kept_value(std::uint32_t block) const {
  return version_->values[block]->host.get();
}

void Material::unpack(std::uint32_t block, void* value) const {
  version_->family->schema.blocks()[block].copy.unpack(
      version_->values[block]->packed.bytes().data(), value);
}

}  // namespace ferry::vk
