#include <ferry/layout/dump.hpp>
#include <ferry/vulkan/material.hpp>

#include "vulkan/lineage.hpp"
#include "vulkan/material_version.hpp"

namespace ferry::vk {
namespace {

Error empty() {
  return {ErrorCode::invalid_argument, "the material is empty; Context::material() makes one"};
}

/// The start of an edit, for the newest shaders.
Result<std::shared_ptr<MaterialVersion>> next_after(const MaterialVersion& version) {
  const auto newest = version.family->lineage->newest();
  if (!newest || newest == version.family) return std::make_shared<MaterialVersion>(version);
  auto next = std::make_shared<MaterialVersion>(newest->shared_from_this(), version.store);
  if (auto taken = next->take_parts(version); !taken) return taken.error();
  return next;
}

/// Calls `read` with the version as the newest shaders see it.
template <class Read>
std::invoke_result_t<Read, const MaterialVersion&> read_newest(const MaterialVersion* version,
                                                               Read read) {
  if (version == nullptr) return empty();
  const auto newest = version->family->lineage->newest();
  const auto converted = newest ? version->as_read_by(*newest) : version;
  if (!converted) return converted.error();
  return read(**converted);
}

}  // namespace

template <class Edit>
Result<void> Material::edit(Edit change) {
  if (!version_) return empty();
  auto next = next_after(*version_);
  if (!next) return next.error();
  if (auto changed = change(**next); !changed) return changed;
  return adopt(*std::move(next));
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
  return read_newest(version_.get(),
                     [&](const MaterialVersion& version) { return version.bound(where, element); });
}

Result<std::string> Material::dump(Address block) const {
  return read_newest(version_.get(), [&](const MaterialVersion& version) -> Result<std::string> {
    const Schema& schema = version.family->schema;
    const auto index = version.valued(schema.find_block(block));
    if (!index) return index.error();
    return ferry::dump(*schema.resource_of(schema.blocks()[*index]).block,
                       version.values[*index]->packed.bytes());
  });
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
