#include "resources/material.hpp"

#include <ferry/layout/dump.hpp>

#include <algorithm>
#include <cstring>

#include "align.hpp"
#include "memory/content_index.hpp"
#include "message.hpp"
#include "resources/access.hpp"

namespace ferry {
namespace {

using detail::Access;

Error empty_material() {
  return {ErrorCode::invalid_argument, "the material is empty; Context::material() makes one"};
}

/// Has `change` edit the next version of `material`, for the newest layout that the host holds.
template <class Change>
Result<void> edit(AnyMaterial& material, const Change& change) {
  const MaterialVersion* version = Access::version(material).get();
  if (version == nullptr) return empty_material();
  const auto newest = version->layout->family->newest();
  std::shared_ptr<MaterialVersion> next;
  if (!newest || newest == version->layout) {
    next = std::make_shared<MaterialVersion>(*version);
  } else {
    next = std::make_shared<MaterialVersion>(newest->shared_from_this(), version->store);
    if (auto taken = next->take_parts(*version); !taken) return taken;
  }
  if (auto changed = change(*next); !changed) return changed;
  return MaterialVersion::finish(std::move(next), material);
}

std::vector<std::byte> packed_bytes(const CopyPlan& copy, const void* value) {
  std::vector<std::byte> bytes(copy.padded_size());
  copy.pack(bytes.data(), value);
  return bytes;
}

/// Whether some program reads parts of a group or a row, and none that the material `lacks`.
template <class Reads>
bool serves_a_program(const ProgramLayout& layout, std::uint32_t lacks, const Reads& reads_of) {
  return lacks == 0 || std::ranges::any_of(layout.plans, [&](const ProgramPlan& plan) {
           const std::uint32_t reads = reads_of(plan);
           return reads != 0 && (reads & lacks) == 0;
         });
}

}  // namespace

Result<Descriptor> describe(const Backend& backend, const ErasedObject& object,
                            const Resource& resource, std::uint32_t element) {
  if (resource.count != 0 && element >= resource.count) {
    return fail(ErrorCode::invalid_argument, to_string(resource), " has ", resource.count,
                " elements, but was given element ", element);
  }
  return backend.describe(object, resource);
}

MaterialVersion::MaterialVersion(std::shared_ptr<const FamilyLayout> of, ResourceStore& in)
    : layout(std::move(of)),
      groups(layout->groups.size()),
      store(in),
      values(layout->blocks.size()) {}

MaterialVersion::MaterialVersion(const MaterialVersion& previous)
    : layout(previous.layout),
      targets(previous.targets),
      groups(previous.groups),
      index(previous.index),
      row(previous.row),
      store(previous.store),
      values(previous.values),
      objects(previous.objects),
      unplaced(previous.unplaced) {}

MaterialVersion::~MaterialVersion() {
  const std::unique_ptr<Conversion> owned(conversions_.load());
}

Result<void> MaterialVersion::create(const std::shared_ptr<const FamilyLayout>& layout,
                                     ResourceStore& store, std::span<const ObjectBinding> objects,
                                     std::span<const detail::Value> values, AnyMaterial& material) {
  if (auto own = check_owner(layout, store.backend()); !own) return own;
  auto version = std::make_shared<MaterialVersion>(layout->shared_from_this(), store);
  for (const auto& [where, object, element] : objects) {
    if (auto bound = version->bind(where, object, element); !bound) return bound;
  }
  for (const detail::Value& value : values) {
    if (auto assigned = version->assign(nullptr, value); !assigned) return assigned;
  }
  return finish(std::move(version), material);
}

Result<void> MaterialVersion::finish(std::shared_ptr<MaterialVersion> version,
                                     AnyMaterial& material) {
  // Without a program, nothing will ever bind its groups, and their pools may be gone.
  if (const auto held = version->layout->held.lock()) {
    if (auto written = version->write_missing(); !written) return written;
  } else {
    version->index.key = 0;
  }
  Access::ref(material) = version->ref();
  ResourceStore& store = version->store;
  Access::version(material) = store.share(std::move(version));
  return {};
}

Result<void> MaterialVersion::assign(const Address* block, detail::Value value) {
  const auto id = layout->schema.find_material_block(block, *value.type);
  if (!id) return id.error();
  const auto* bytes = static_cast<const std::byte*>(value.data);
  return store_value(*id, {{bytes, bytes + value.type->size},
                           packed_bytes(layout->schema.blocks()[*id].copy, bytes)});
}

Result<void> MaterialVersion::overwrite(const Address& block, std::uint32_t offset,
                                        std::span<const std::byte> bytes) {
  const Schema& schema = layout->schema;
  const auto id = valued(schema.find_block(block));
  if (!id) return id.error();
  const Resource& resource = schema.resource_of(schema.blocks()[*id]);
  if (offset % 4 != 0 || bytes.size() % 4 != 0) {
    return fail(ErrorCode::invalid_argument, "a write to ", to_string(resource), " has offset ",
                offset, " and size ", bytes.size(), ", and both must be multiples of 4");
  }
  if (const std::uint32_t size = align_up(resource.block->size(), 4);
      offset > size || bytes.size() > size - offset) {
    return fail(ErrorCode::limit_exceeded, "a write of ", bytes.size(), " bytes at offset ", offset,
                " passes the end of ", to_string(resource), ", which has ", size);
  }
  Value made{values[*id]->host, values[*id]->storage};
  std::ranges::copy(bytes, made.storage.data() + offset);
  return store_value(*id, std::move(made));
}

Result<void> MaterialVersion::store_value(std::uint32_t block, Value value) {
  const BlockLayout& home = layout->blocks[block];
  const Value* old = values[block].get();
  const bool is_same = old != nullptr && old->storage == value.storage;
  value.packed = {value.storage.data(), static_cast<std::uint32_t>(value.storage.size())};
  if (home.home == BlockLayout::Home::buffer && !home.is_writable) {
    auto slot = is_same ? old->slot : store.create_slot(std::span(value.storage).first(home.size));
    if (!slot) return within(slot.error(), "block '", layout->name_of(block), "'");
    value.slot = *std::move(slot);
    value.packed.place = *value.slot;
  }
  if (home.home == BlockLayout::Home::material_row && !is_same) row.reset();
  targets |= home.target;
  if (layout->schema.blocks()[block].frequency == Frequency::per_draw)
    targets |= dirty::standing_record;
  values[block] = std::make_shared<const Value>(std::move(value));
  return {};
}

Result<void> MaterialVersion::bind(const Address& where, const ErasedObject& object,
                                   std::uint32_t element) {
  const auto resource = layout->find_bindable(where);
  if (!resource) return resource.error();
  const auto descriptor =
      describe(layout->backend, object, layout->schema.resources()[*resource], element);
  if (!descriptor) return descriptor.error();
  auto given = std::make_shared<const MaterialObject>(layout->backend, where, element, object);

  const auto key = [](const Object& each) { return std::pair(each.resource, each.element); };
  auto place = std::ranges::lower_bound(objects, std::pair(*resource, element), {}, key);
  if (place == objects.end() || key(*place) != std::pair(*resource, element))
    place = objects.emplace(place);
  *place = {*resource, element, *descriptor, std::move(given)};

  // An equal handle may be a new object, so whatever holds it is written again.
  const Dirty target = layout->objects[*resource].target;
  targets |= target;
  if (target == dirty::material_row) row.reset();
  for (const GroupLayout& group : layout->groups) {
    if (target == Dirty{1} << group.number) groups[group.index] = {};
  }
  return {};
}

std::vector<std::byte> MaterialVersion::current_value(std::uint32_t block) const {
  std::vector<std::byte> host = values[block]->host;
  layout->schema.blocks()[block].copy.unpack(values[block]->storage.data(), host.data());
  return host;
}

Result<void> MaterialVersion::take_parts(const MaterialVersion& other) {
  for (std::uint32_t block = 0; block < values.size(); ++block) {
    if (!other.values[block]) continue;
    const Address address = layout->routes[block].slot;
    const HostType* type = layout->schema.blocks()[block].type;
    if (auto done = assign(&address, {type, other.current_value(block).data()}); !done) return done;
  }
  const auto take = [&](const std::shared_ptr<const MaterialObject>& object) {
    if (!bind(object->where.view(), object->given, object->element)) unplaced.push_back(object);
  };
  // The older come first, since a later one for the same place replaces them.
  std::ranges::for_each(other.unplaced, take);
  std::ranges::for_each(other.objects, take, &Object::given);
  return {};
}

Result<void> MaterialVersion::write_missing() {
  if ((targets & dirty::material_row) != 0 && !row) {
    if (auto written = write_row(); !written) return within(written.error(), "the material table");
  }
  for (const GroupLayout& group : layout->groups) {
    if ((targets >> group.number & 1) == 0 || group.is_pushed) continue;
    if (auto written = write_group(group); !written)
      return within(written.error(), "set ", group.number);
  }
  choose_key();
  return {};
}

void MaterialVersion::choose_key() {
  const bool has_row = (targets & dirty::material_row) != 0;
  index.key = 0;
  if (has_row && !row) return;
  if (targets == dirty::material_row) index.key = row->rows->key_of(row->size_class);
  for (const GroupLayout& group : layout->groups) {
    const MaterialGroup& own = groups[group.index];
    if ((targets & ~dirty::material_row) != Dirty{1} << group.number || own.handle == 0 ||
        group.dynamic_count > (has_row ? 0 : 1))
      continue;
    keyed_group = &group;
    index.key = key_of(group) + (has_row ? 1 + row->size_class : 0);
    if (group.dynamic_count != 0) index.row = own.contents->offsets.front();
    return;
  }
}

Result<void> MaterialVersion::write_row() {
  std::vector<std::byte> bytes(layout->material_layout->rows.stride);
  std::vector<Descriptor> textures(layout->row_textures());
  index = {};
  for (std::size_t part = 0; part < layout->row_parts.size(); ++part) {
    const auto [is_texture, id, place] = layout->row_parts[part];
    if (const Object* object = is_texture ? find(id, 0) : nullptr) {
      textures[place] = object->descriptor;
    } else if (!is_texture && values[id]) {
      std::ranges::copy(values[id]->storage, &bytes[place]);
    } else {
      index.lacks |= part_bit(part);
    }
  }
  if (!serves_a_program(*layout, index.lacks, [](const auto& plan) { return plan.row_reads; }))
    return {};
  auto added = layout->material_table->add(bytes, textures, store);
  if (!added) return added.error();
  row = *std::move(added);
  if (row) index.row = row->index;
  return {};
}

Result<void> MaterialVersion::write_group(const GroupLayout& group) {
  auto contents = std::make_shared<GroupContents>(group);
  MaterialGroup made;
  bool has_blocks = false;
  for (std::size_t part = 0; part < group.bindings.size(); ++part) {
    const GroupBinding& binding = group.bindings[part];
    if (binding.source == GroupBinding::Source::nothing) continue;
    if (binding.source == GroupBinding::Source::objects) {
      for (std::uint32_t element = 0; element < binding.count; ++element) {
        const Object* object = find(binding.id, element);
        if (object != nullptr) contents->put(binding.first + element, object->descriptor);
        if (object == nullptr) made.lacks |= part_bit(part);
      }
      continue;
    }
    // A buffer of ferry's can't be left unwritten, as its dynamic offset must be in range.
    if (binding.source != GroupBinding::Source::block || !values[binding.id] ||
        layout->blocks[binding.id].is_writable)
      return {};
    has_blocks = true;
    const PackedValue& value = values[binding.id]->packed;
    if (binding.is_inline) {
      std::memcpy(contents->inline_bytes(binding), value.bytes, binding.count);
    } else {
      contents->point(binding, value.place);
    }
  }
  const auto reads_of = [&](const ProgramPlan& plan) {
    const bool uses =
        group.number < plan.groups.size() && plan.groups[group.number].group == &group;
    return uses ? plan.groups[group.number].reads : 0;
  };
  if (group.bindings.empty() || !serves_a_program(*layout, made.lacks, reads_of)) return {};

  // Within one page, a new slot is only a new dynamic offset.
  MaterialGroup& own = groups[group.index];
  auto owner = own.owner && own.contents->holds_the_same(*contents)
                   ? own.owner
                   : store.pages().with_retry(
                         [&] { return layout->backend.create_group(*layout, group, *contents); });
  if (!owner) return owner.error();
  made.handle = (*owner)->handle;
  if (!has_blocks && layout->record)
    made.hash = ContentIndex(GroupContents::size_for(group)).hash(contents->bytes()) | 1;
  made.contents = std::move(contents);
  made.owner = *std::move(owner);
  own = std::move(made);
  return {};
}

const MaterialVersion* MaterialVersion::find_conversion(std::uint64_t generation) const {
  for (const Conversion* node = conversions_.load(std::memory_order_acquire); node != nullptr;
       node = node->next.get()) {
    if (node->generation.load(std::memory_order_acquire) == generation) return node->version.get();
  }
  return nullptr;
}

Result<const MaterialVersion*> MaterialVersion::as_read_by(const FamilyLayout& reader) const {
  if (layout.get() == &reader) return this;
  if (layout->family != reader.family) {
    return fail(ErrorCode::invalid_argument,
                "the material was made for another family than that of the program in use");
  }
  if (const MaterialVersion* known = find_conversion(reader.generation)) return known;
  const std::lock_guard lock(reader.family->converting);
  if (const MaterialVersion* known = find_conversion(reader.generation)) return known;

  Conversion* unused = nullptr;
  for (Conversion* node = conversions_.load(); node != nullptr; node = node->next.get()) {
    if (reader.family->is_held(node->generation)) continue;
    if (node->version) store.deletions().retire(std::move(node->version), {node->born});
    unused = node;
  }
  // It does not own the layout, or every material would keep the shaders of earlier reloads.
  auto version = std::make_shared<MaterialVersion>(
      std::shared_ptr<const FamilyLayout>(std::shared_ptr<const FamilyLayout>(), &reader), store);
  if (auto taken = version->take_parts(*this); !taken) return taken.error();
  if (auto written = version->write_missing(); !written) return written.error();

  if (unused == nullptr) {
    unused = new Conversion{.next = std::unique_ptr<Conversion>(conversions_.load())};
    conversions_.store(unused, std::memory_order_release);
  }
  unused->version = std::move(version);
  unused->born = store.deletions().now();
  unused->generation.store(reader.generation, std::memory_order_release);
  return unused->version.get();
}

bool MaterialVersion::binds_like(const MaterialVersion& other) const {
  if (targets != other.targets || (targets & ~(dirty::groups | dirty::material_row)) != 0)
    return false;
  if ((targets & dirty::material_row) != 0 &&
      (!row || !other.row || index.lacks != other.index.lacks))
    return false;
  for (std::size_t block = 0; block < values.size(); ++block) {
    if (layout->blocks[block].target != dirty::material_row && values[block] != other.values[block])
      return false;
  }
  const auto has_those_of = [this](const MaterialVersion& first, const MaterialVersion& second) {
    return std::ranges::all_of(second.objects, [&](const Object& object) {
      if ((layout->objects[object.resource].target & dirty::groups) == 0) return true;
      const Object* like = first.find(object.resource, object.element);
      return like != nullptr && like->descriptor == object.descriptor;
    });
  };
  return has_those_of(*this, other) && has_those_of(other, *this);
}

Result<std::uint32_t> MaterialVersion::valued(const Result<std::uint32_t>& block) const {
  if (!block || values[*block]) return block;
  return fail(ErrorCode::missing_value, "the material has no value for block '",
              layout->name_of(*block), "'");
}

Result<void> MaterialVersion::bind(AnyMaterial& material, const Address& where,
                                   const ErasedObject& object, std::uint32_t element) {
  return edit(material, [&](MaterialVersion& next) { return next.bind(where, object, element); });
}

Result<ErasedObject> MaterialVersion::bound(const AnyMaterial& material, const Address& where,
                                            std::uint32_t element) {
  const MaterialVersion* version = Access::version(material).get();
  if (version == nullptr) return empty_material();
  const auto resource = version->layout->find_bindable(where);
  if (!resource) return resource.error();
  if (const Object* object = version->find(*resource, element)) return object->given->given;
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

Result<void> AnyMaterial::read_value(const Address* block, const HostType& type, void* value,
                                     bool whole) const {
  if (!version_) return empty_material();
  const Schema& schema = version_->layout->schema;
  const auto id = version_->valued(schema.find_material_block(block, type));
  if (!id) return id.error();
  const MaterialVersion::Value& held = *version_->values[*id];
  if (whole) std::memcpy(value, held.host.data(), held.host.size());
  schema.blocks()[*id].copy.unpack(held.storage.data(), value);
  return {};
}

Result<std::string> AnyMaterial::dump(Address block) const {
  if (!version_) return empty_material();
  const auto newest = version_->layout->family->newest();
  const Schema& schema = (newest ? newest : version_->layout)->schema;
  const auto id = version_->valued(schema.find_block(block));
  if (!id) return id.error();
  const Schema::Block& declared = schema.blocks()[*id];
  const ShaderType& shape = *schema.resource_of(declared).block;
  if (&schema == &version_->layout->schema)
    return ferry::dump(shape, version_->values[*id]->storage);
  return ferry::dump(shape, packed_bytes(declared.copy, version_->current_value(*id).data()));
}

}  // namespace ferry
