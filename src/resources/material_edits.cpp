// The calls of a Material, each of which reads one version or makes the next.
#include <ferry/layout/dump.hpp>

#include <cstring>

#include "message.hpp"
#include "resources/access.hpp"
#include "resources/material.hpp"

namespace ferry {
namespace {

/// Between begin_edit() and end_edit(), a material has a version that no draw can reach.
enum class Draft : std::uint8_t { as_before, begins, ends };

/// Has `change` edit the next version of `material`, for the newest layout that the host holds.
template <class Change>
Result<void> edit(AnyMaterial& material, const Change& change, Draft draft = Draft::as_before) {
  std::shared_ptr<const MaterialVersion>& version = detail::Access::version(material);
  detail::MaterialRef& ref = detail::Access::ref(material);
  if (!version) return unusable_material();
  const bool is_draft = ref.version == nullptr;
  if (draft != Draft::as_before && is_draft == (draft == Draft::begins)) {
    return fail(ErrorCode::wrong_order,
                is_draft ? "begin_edit() came twice" : "end_edit() came without begin_edit()",
                " for ", version->label());
  }
  const auto newest = version->layout->family->newest();
  ResourceStore& store = version->store;
  std::shared_ptr<MaterialVersion> made;
  if (newest && newest != version->layout) {
    made =
        make_shared_in<MaterialVersion>(store.material_memory(), newest->shared_from_this(), store);
    made->take_parts(*version);
  } else if (!is_draft || version.use_count() != 1) {
    made = make_shared_in<MaterialVersion>(store.material_memory(), *version);
  }
  MaterialVersion& next = made ? *made : const_cast<MaterialVersion&>(*version);
  if (auto changed = change(next); !changed) return changed;
  const bool finishes = draft == Draft::ends || (draft == Draft::as_before && !is_draft);
  if (auto finished = finishes ? next.finish() : Result<void>(); !finished) return finished;
  ref = finishes ? next.ref() : detail::MaterialRef{};
  if (made) version = store.share(std::move(made));
  return {};
}

Result<void> leave_alone(MaterialVersion& /*next*/) { return {}; }

/// The layout that the host sees a material through, which may have members that are new to it.
std::shared_ptr<const FamilyLayout> newest_for(const MaterialVersion& version) {
  auto newest = version.layout->family->newest();
  return newest ? newest : version.layout;
}

}  // namespace

Result<void> MaterialVersion::bind(AnyMaterial& material, const Address& where,
                                   const ErasedObject& object, std::uint32_t element) {
  return edit(material, [&](MaterialVersion& next) { return next.bind({where, object, element}); });
}

Result<ErasedObject> MaterialVersion::bound(const AnyMaterial& material, const Address& where,
                                            std::uint32_t element) {
  const MaterialVersion* version = detail::Access::version(material).get();
  if (version == nullptr) return unusable_material();
  const auto resource = version->layout->find_bindable(where);
  if (!resource) return resource.error();
  if (const BoundObject* object = version->find(*resource, element)) return object->given->given;
  return fail(ErrorCode::missing_value, "the material has nothing for element ", element, " of ",
              to_string(version->layout->schema.resources()[*resource]));
}

Result<void> AnyMaterial::assign(const Address* block, detail::Value value) {
  return edit(*this, [&](MaterialVersion& next) { return next.assign(block, value); });
}

Result<void> AnyMaterial::write(Address block, std::uint32_t offset,
                                std::span<const std::byte> bytes) {
  return edit(*this, [&](MaterialVersion& next) { return next.overwrite(block, offset, bytes); });
}

Result<void> AnyMaterial::begin_edit() { return edit(*this, leave_alone, Draft::begins); }

Result<void> AnyMaterial::end_edit() { return edit(*this, leave_alone, Draft::ends); }

Result<void> AnyMaterial::set_name(std::string_view name) {
  return edit(*this, [&](MaterialVersion& next) {
    next.name = name;
    return Result<void>();
  });
}

std::string AnyMaterial::name() const { return version_ ? version_->name : ""; }

Result<void> AnyMaterial::read_value(const Address* block, const HostType& type, void* value,
                                     bool whole) const {
  if (!version_) return unusable_material();
  const Schema& schema = version_->layout->schema;
  if (block != nullptr && schema.takes_as_member(*block, type)) {
    const auto newest = newest_for(*version_);
    const auto found = newest->schema.find_fixed_member(*block);
    if (!found) return found.error();
    if (auto has = version_->valued(found->block); !has) return has.error();
    return found->member.read(version_->current_value(found->block, newest->schema).data(),
                              {&type, value});
  }
  const auto id = version_->valued(schema.find_material_block(block, type));
  if (!id) return id.error();
  const MaterialVersion::Value& held = *version_->values[*id];
  if (whole) std::memcpy(value, held.host.data(), held.host.size());
  schema.blocks()[*id].copy.unpack(held.storage.data(), value);
  return {};
}

Result<std::string> AnyMaterial::dump(Address block) const {
  if (!version_) return unusable_material();
  const auto newest = newest_for(*version_);
  const auto id = version_->valued(newest->schema.find_block(block));
  if (!id) return id.error();
  const Schema::Block& declared = newest->schema.blocks()[*id];
  if (newest == version_->layout)
    return ferry::dump(declared.block, version_->values[*id]->storage);
  std::vector<std::byte> bytes(declared.copy.padded_size());
  declared.copy.pack(bytes.data(), version_->current_value(*id, newest->schema).data(), {});
  return ferry::dump(declared.block, bytes);
}

}  // namespace ferry
