#include <ferry/layout/dump.hpp>
#include <ferry/vulkan/material.hpp>

#include "vulkan/lineage.hpp"
#include "vulkan/material_version.hpp"

namespace ferry::vk {
namespace {

Error empty() {
  return {ErrorCode::invalid_argument, "the material is empty; Context::material() makes one"};
}

/// The start of an edit, for `family`.
Result<std::shared_ptr<MaterialVersion>> next_after(const MaterialVersion& version,
                                                    const Family& family) {
  if (&family == version.family.get()) return std::make_shared<MaterialVersion>(version);
  auto next = std::make_shared<MaterialVersion>(family.shared_from_this(), version.store);
  if (auto taken = next->take_parts(version); !taken) return taken.error();
  return next;
}

}  // namespace

template <class Edit>
Result<void> Material::edit(Edit change) {
  if (!version_) return empty();
  const auto newest = version_->family->lineage->newest();
  auto next = next_after(*version_, newest ? *newest : *version_->family);
  if (!next) return next.error();
  if (auto changed = change(**next); !changed) return changed;
  return adopt(*std::move(next));
}

Result<void> Material::adopt(std::shared_ptr<MaterialVersion> next) {
  // Without a program, nothing will ever bind its sets, and their pools may be gone.
  if (const auto held = next->family->held.lock()) {
    if (auto written = next->settle(); !written) return written;
  }
  id_ = next->id;
  ticket_ = next->ticket();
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
  const auto newest = version_->family->lineage->newest();
  const Schema& schema = (newest ? newest : version_->family)->schema;
  const auto index = version_->valued(schema.find_block(block));
  if (!index) return index.error();
  const Schema::Block& declared = schema.blocks()[*index];
  const ShaderType& layout = *schema.resource_of(declared).block;
  if (&schema == &version_->family->schema)
    return ferry::dump(layout, version_->values[*index]->packed.bytes());
  BlockValue repacked;
  repacked.assign(declared.copy, version_->current_value(*index).value.get());
  return ferry::dump(layout, repacked.bytes());
}

Result<std::uint32_t> Material::find_value(const Address* block, const HostType& type) const {
  if (!version_) return empty();
  return version_->valued(version_->family->schema.find_material_block(block, type));
}

const void* Material::kept_value(std::uint32_t block) const {
  return version_->values[block]->host.value.get();
}

void Material::unpack(std::uint32_t block, void* value) const {
  version_->family->schema.blocks()[block].copy.unpack(
      version_->values[block]->packed.bytes().data(), value);
}

}  // namespace ferry::vk
