#include "vulkan/material_version.hpp"

#include <algorithm>

#include "align.hpp"
#include "message.hpp"
#include "vulkan/material_table.hpp"

namespace ferry::vk {

MaterialVersion::MaterialVersion(std::shared_ptr<const Family> of,
                                 std::shared_ptr<LastingStore> from)
    : family(std::move(of)),
      store(std::move(from)),
      id(store->next_id()),
      values(family->deliveries.size()),
      sets(family->layout->sets().size()) {}

MaterialVersion::MaterialVersion(const MaterialVersion& previous)
    : family(previous.family),
      store(previous.store),
      id(store->next_id()),
      values(previous.values),
      objects(previous.objects),
      unplaced(previous.unplaced),
      sets(previous.sets),
      row(previous.row) {}

// Draws mark only the version. Its parts may be other versions' too, and outlive it.
MaterialVersion::~MaterialVersion() {
  for (const auto& value : values) {
    if (value && value->slot) value->slot->last_use.raise(last_use.frame());
  }
  for (const Set& set : sets) {
    if (set.pooled) set.pooled->last_use.raise(last_use.frame());
  }
  if (row) row->last_use.raise(last_use.frame());
}

Result<void> MaterialVersion::assign(const Address* block, const Material::Kept& value) {
  const auto index = family->schema.find_material_block(block, *value.type);
  if (!index) return index.error();
  Value made{.host = value};
  made.packed.assign(family->schema.blocks()[*index].copy, value.value.get());
  return store_value(*index, std::move(made));
}

Result<void> MaterialVersion::overwrite(const Address& block, std::uint32_t offset,
                                        std::span<const std::byte> bytes) {
  const Schema& schema = family->schema;
  const auto index = valued(schema.find_block(block));
  if (!index) return index.error();
  const Resource& resource = schema.resource_of(schema.blocks()[*index]);
  if (offset % 4 != 0 || bytes.size() % 4 != 0) {
    return fail(ErrorCode::invalid_argument, "a write to ", to_string(resource), " has offset ",
                offset, " and size ", bytes.size(), ", and both must be multiples of 4");
  }
  if (const std::uint32_t size = align_up(resource.block->size(), 4);
      offset > size || bytes.size() > size - offset) {
    return fail(ErrorCode::limit_exceeded, "a write of ", bytes.size(), " bytes at offset ", offset,
                " passes the end of ", to_string(resource), ", which has ", size);
  }
  Value made{values[*index]->host, values[*index]->packed};
  made.packed.overwrite(offset, bytes);
  return store_value(*index, std::move(made));
}

Result<void> MaterialVersion::store_value(std::uint32_t block, Value value) {
  const Family::Delivery& delivery = family->deliveries[block];
  const Value* old = values[block].get();
  const bool same_bytes =
      old != nullptr && std::ranges::equal(old->packed.bytes(), value.packed.bytes());
  if (delivery.has_buffer()) {
    auto slot = same_bytes ? old->slot : store->slot(value.packed.bytes().first(delivery.size));
    if (!slot) return within(slot.error(), "block '", family->routes[block].name, "'");
    value.slot = *std::move(slot);
    value.packed.placed_at(value.slot->place);
  }
  if (delivery.in_table && !same_bytes) row.reset();
  if (delivery.has_binding() && !same_bytes) {
    Set& set = sets[delivery.location.set];
    // Within one page, a dynamic descriptor stays as it is.
    if (set.pooled && delivery.route == Route::dynamic &&
        old->slot->place.page == value.slot->place.page) {
      set.dynamic_offsets[*delivery.location.dynamic_offset] = value.slot->place.offset;
    } else {
      set.pooled.reset();
    }
  }
  values[block] = std::make_shared<const Value>(std::move(value));
  return {};
}

Result<void> MaterialVersion::bind(const Address& where, const HostObject& object,
                                   std::uint32_t element) {
  const auto resource = family->find_bindable(where);
  if (!resource) return resource.error();
  const auto descriptor = describe(object, family->schema.resources()[*resource], element,
                                   family->layout->device().limits);
  if (!descriptor) return descriptor.error();

  std::erase_if(objects, [&](const Object& each) {
    return each.resource == *resource && each.element == element;
  });
  objects.push_back({*resource, element, {KeptAddress(where), element, object}, *descriptor});
  if (const auto& location = family->host_locations[*resource]) sets[location->set].pooled.reset();
  if (family->is_in_array(*resource)) row.reset();
  return {};
}

Material::Kept MaterialVersion::current_value(std::uint32_t block) const {
  Material::Kept host = values[block]->host;
  auto current = host.copy(host.value.get());
  family->schema.blocks()[block].copy.unpack(values[block]->packed.bytes().data(), current.get());
  host.value = std::move(current);
  return host;
}

// A lineage's families declare the same blocks in the same order.
Result<void> MaterialVersion::take_parts(const MaterialVersion& other) {
  for (std::uint32_t block = 0; block < values.size(); ++block) {
    if (!other.values[block]) continue;
    const Address address = family->routes[block].slot;
    if (auto assigned = assign(&address, other.current_value(block)); !assigned) return assigned;
  }
  const auto take = [&](const Given& given) {
    if (!bind(given.where.view(), given.object, given.element)) unplaced.push_back(given);
  };
  // The older first, since a later one for the same place replaces it.
  std::ranges::for_each(other.unplaced, take);
  std::ranges::for_each(other.objects, take, &Object::given);
  return {};
}

Result<void> MaterialVersion::settle() {
  if (family->table && !row) {
    if (auto written = write_row(); !written) return within(written.error(), "the material table");
  }
  for (std::uint32_t number = 0; number < sets.size(); ++number) {
    const Layout& layout = *family->layout->sets()[number];
    if (sets[number].pooled || layout.update_template() == VK_NULL_HANDLE) continue;
    if (auto written = write_set(number); !written) return within(written.error(), "set ", number);
  }
  if (row) {
    shortcut.row_index = row->index;
    shortcut.row_generation = row->generation;
    shortcut.serves = is_all_in(std::nullopt);
  }
  for (std::uint32_t number = 0; number < sets.size(); ++number) {
    if (sets[number].pooled && is_all_in(number))
      shortcut = {true, shortcut.row_generation, shortcut.row_index, number, SetView(sets[number])};
  }
  return {};
}

bool MaterialVersion::is_all_in(std::optional<std::uint32_t> set) const {
  for (std::size_t block = 0; block < values.size(); ++block) {
    const Family::Delivery& delivery = family->deliveries[block];
    const bool is_in =
        delivery.in_table ? row != nullptr : delivery.has_binding() && delivery.location.set == set;
    if (values[block] && !is_in) return false;
  }
  return std::ranges::all_of(objects, [&](const Object& object) {
    const auto& location = family->host_locations[object.resource];
    return !location || location->set == set || (row && family->is_array_set(location->set));
  });
}

bool MaterialVersion::binds_like(const MaterialVersion& other) const {
  return shortcut.serves && other.shortcut.serves && row && other.row &&
         shortcut.set_number == other.shortcut.set_number &&
         shortcut.set.binds_like(other.shortcut.set);
}

/// Does nothing unless the material has all that a row holds.
Result<void> MaterialVersion::write_row() {
  const MaterialFormat& format = family->table->format();
  std::vector<std::byte> bytes(format.stride);
  for (std::size_t block = 0; block < values.size(); ++block) {
    const Family::Delivery& delivery = family->deliveries[block];
    if (!delivery.in_table) continue;
    if (!values[block]) return {};
    std::ranges::copy(values[block]->packed.bytes(), &bytes[delivery.record_offset]);
  }
  std::vector<Descriptor> textures(format.textures);
  for (std::uint32_t resource = 0; resource < family->host_locations.size(); ++resource) {
    const auto& location = family->host_locations[resource];
    if (!location || !family->is_array_set(location->set)) continue;
    const Object* object = find(resource, 0);
    if (object == nullptr) return {};
    textures[location->first] = object->descriptor;
  }
  auto added = family->table->add(bytes, textures, *store);
  if (!added) return added.error();
  row = *std::move(added);
  return {};
}

/// Does nothing unless the material has all that the set needs.
Result<void> MaterialVersion::write_set(std::uint32_t number) {
  const auto in_set = [&](const Family::Delivery& each) {
    return each.has_binding() && each.location.set == number;
  };
  bool has_blocks = false;
  for (std::size_t block = 0; block < values.size(); ++block) {
    if (!in_set(family->deliveries[block])) continue;
    if (!values[block]) return {};
    has_blocks = true;
  }
  const auto location_in_set = [&](const Object& object) {
    const auto& location = family->host_locations[object.resource];
    return location && location->set == number ? &*location : nullptr;
  };
  if (!has_blocks && std::ranges::none_of(objects, location_in_set)) return {};

  const auto& layout = family->layout->sets()[number];
  SetContents contents(*layout);
  for (std::size_t block = 0; block < values.size(); ++block) {
    const Family::Delivery& delivery = family->deliveries[block];
    if (!in_set(delivery)) continue;
    if (delivery.has_buffer()) {
      contents.point(delivery.location, values[block]->packed.place());
    } else {
      contents.put_inline(delivery.location, values[block]->packed.bytes().first(delivery.size));
    }
  }
  for (const Object& object : objects) {
    if (const Location* location = location_in_set(object))
      contents.put(location->first + object.element, object.descriptor);
  }
  if (!contents.is_complete()) return {};

  auto pooled = store->set(layout, contents, family->held);
  if (!pooled) return pooled.error();
  sets[number] = {*std::move(pooled),
                  {contents.dynamic_offsets().begin(), contents.dynamic_offsets().end()},
                  {}};
  if (family->table && !has_blocks)
    sets[number].objects.assign(contents.descriptors().begin(), contents.descriptors().end());
  return {};
}

Result<std::uint32_t> MaterialVersion::valued(const Result<std::uint32_t>& block) const {
  if (!block || values[*block]) return block;
  return fail(ErrorCode::missing_value, "the material has no value for block '",
              family->routes[*block].name, "'");
}

Result<HostObject> MaterialVersion::bound(const Address& where, std::uint32_t element) const {
  const auto resource = family->find_bindable(where);
  if (!resource) return resource.error();
  if (const Object* object = find(*resource, element)) return object->given.object;
  return fail(ErrorCode::missing_value, "the material has nothing for element ", element, " of ",
              to_string(family->schema.resources()[*resource]));
}

const MaterialVersion::Object* MaterialVersion::find(std::uint32_t resource,
                                                     std::uint32_t element) const {
  const auto found = std::ranges::find_if(objects, [&](const Object& each) {
    return each.resource == resource && each.element == element;
  });
  return found == objects.end() ? nullptr : &*found;
}

}  // namespace ferry::vk
