#include "resources/material.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "align.hpp"
#include "layout/conversion.hpp"
#include "memory/content_index.hpp"
#include "message.hpp"
#include "resources/access.hpp"

namespace ferry {
namespace {

/// Whether some program reads parts of a group or a row, and none that the material `lacks`.
template <class Reads>
bool serves_a_program(const ProgramLayout& layout, std::uint32_t lacks, const Reads& reads_of) {
  return lacks == 0 || layout.any_plan([&](const ProgramPlan& plan) {
    const std::uint32_t reads = reads_of(plan);
    return reads != 0 && (reads & lacks) == 0;
  });
}

/// A material with the default of a per-frame texture would override what bind() gave each frame.
bool may_be_a_materials(const ProgramLayout& layout, std::uint32_t resource) {
  const Schema& schema = layout.schema;
  const Slot slot = schema.resources()[resource].slot;
  if (const auto declared = layout.frequencies.find(slot); declared != layout.frequencies.end())
    return declared->second == Frequency::per_material;
  const auto has_block = [&](Frequency frequency, auto compare) {
    return std::ranges::any_of(schema.blocks(), [&](const Schema::Block& block) {
      const Slot other = schema.resource_of(block).slot;
      return block.frequency == frequency && other != push_slot && compare(other.set, slot.set);
    });
  };
  if (has_block(Frequency::per_material, std::equal_to())) return true;
  // Sets usually go from what changes least to what changes most.
  return !layout.frequency_of(resource) && !has_block(Frequency::per_material, std::greater()) &&
         !has_block(Frequency::per_frame, std::greater());
}

}  // namespace

Error unusable_material() {
  return {ErrorCode::invalid_argument,
          "the material is empty, or between begin_edit() and end_edit(); Context::material() "
          "makes one"};
}

MaterialVersion::MaterialVersion(std::shared_ptr<const FamilyLayout> of, ResourceStore& in)
    : layout(std::move(of)),
      groups(layout->groups.size(), in.material_memory()),
      store(in),
      values(layout->blocks.size(), in.material_memory()),
      objects(in.material_memory()) {}

MaterialVersion::MaterialVersion(const MaterialVersion& previous)
    : layout(previous.layout),
      name(previous.name),
      targets(previous.targets),
      merged_targets(previous.merged_targets),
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
  auto version =
      make_shared_in<MaterialVersion>(store.material_memory(), layout->shared_from_this(), store);
  for (const BoundObject& object : layout->defaults) {
    if (!may_be_a_materials(*layout, object.resource)) continue;
    if (auto bound = version->bind(object.given->binding()); !bound) return bound;
  }
  for (const ObjectBinding& object : objects) {
    if (auto bound = version->bind(object); !bound) return bound;
  }
  for (const detail::Value& value : values) {
    if (auto assigned = version->assign(nullptr, value); !assigned) return assigned;
  }
  for (std::uint32_t id = 0; id < version->values.size(); ++id) {
    const Schema::Block& block = layout->schema.blocks()[id];
    if (!version->values[id] && block.frequency == Frequency::per_material &&
        !block.copy.has_runtime_array() && (is_built(*block.type) || !block.defaults.empty()))
      version->store_value(id, version->current_value(id, layout->schema));
  }
  if (auto finished = version->finish(); !finished) return finished;
  detail::Access::ref(material) = version->ref();
  detail::Access::version(material) = store.share(std::move(version));
  return {};
}

Result<void> MaterialVersion::finish() {
  // Without a program, nothing will ever bind its groups, and their pools may be gone.
  if (const auto held = layout->held.lock()) return write_missing();
  index.key = 0;
  return {};
}

Result<void> MaterialVersion::assign(const Address* block, detail::Value value) {
  const Schema& schema = layout->schema;
  if (block != nullptr && schema.takes_as_member(*block, *value.type)) {
    const auto found = schema.find_fixed_member(*block);
    if (!found) return found.error();
    std::vector<std::byte> host = current_value(found->block, schema);
    if (auto written = found->member.write(host.data(), value); !written) return written;
    store_value(found->block, host);
    return {};
  }
  const auto id = schema.find_material_block(block, *value.type);
  if (!id) return id.error();
  store_value(*id, std::span(static_cast<const std::byte*>(value.data), value.type->size));
  return {};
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
  store_value(*id, std::move(made));
  return {};
}

void MaterialVersion::store_value(std::uint32_t block, std::span<const std::byte> host) {
  const CopyPlan& copy = layout->schema.blocks()[block].copy;
  Value made{SlabVector<std::byte>(host.begin(), host.end(), store.material_memory()),
             SlabVector<std::byte>(copy.padded_size(), store.material_memory())};
  copy.pack(made.storage.data(), made.host.data());
  store_value(block, std::move(made));
}

void MaterialVersion::store_value(std::uint32_t block, Value value) {
  const BlockLayout& home = layout->blocks[block];
  const Value* old = values[block].get();
  const bool is_same = old != nullptr && old->storage == value.storage;
  value.packed = {value.storage.data(), static_cast<std::uint32_t>(value.storage.size())};
  if (is_same) {
    value.slot = old->slot;
    value.packed.place = old->packed.place;
  }
  if (home.home == BlockLayout::Home::material_row && !is_same) row.reset();
  const bool is_per_draw = layout->schema.blocks()[block].frequency == Frequency::per_draw;
  merged_targets |= home.target | (is_per_draw ? dirty::standing_record : 0);
  targets |= home.all_targets | merged_targets;
  values[block] = make_shared_in<Value>(store.material_memory(), std::move(value));
}

Result<void> MaterialVersion::bind(const ObjectBinding& binding) {
  auto bound = BoundObject::make(*layout, layout->backend, binding);
  if (!bound) return bound.error();
  const ObjectLayout& home = layout->objects[bound->resource];
  const auto key = [](const BoundObject& each) { return std::pair(each.resource, each.element); };
  auto place = std::ranges::lower_bound(objects, key(*bound), {}, key);
  if (place == objects.end() || key(*place) != key(*bound)) place = objects.emplace(place);
  *place = *std::move(bound);
  // An equal handle may be a new object, so whatever holds it is written again.
  targets |= home.all_targets;
  merged_targets |= home.target;
  if (home.target == dirty::material_row) row.reset();
  for (const GroupLayout& group : layout->groups) {
    if ((home.all_targets & dirty::group(group.number)) != 0) groups[group.index] = {};
  }
  return {};
}

std::vector<std::byte> MaterialVersion::current_value(std::uint32_t block,
                                                      const Schema& schema) const {
  const Schema::Block& own = layout->schema.blocks()[block];
  const Schema::Block& wanted = schema.blocks()[block];
  std::vector<std::byte> host;
  if (values[block]) {
    host.assign(values[block]->host.begin(), values[block]->host.end());
    own.copy.unpack(values[block]->storage.data(), host.data());
    if (same_type(*own.type, *wanted.type)) return host;
  }
  std::vector<std::byte> converted(wanted.type->size);
  wanted.start(converted.data());
  if (values[block]) convert(*wanted.type, converted.data(), *own.type, host.data());
  return converted;
}

std::string MaterialVersion::label() const {
  return name.empty() ? "a material without a name" : text("material '", name, "'");
}

void MaterialVersion::take_parts(const MaterialVersion& other) {
  name = other.name;
  for (std::uint32_t block = 0; block < values.size(); ++block) {
    if (other.values[block] && !layout->schema.blocks()[block].copy.has_runtime_array())
      store_value(block, other.current_value(block, layout->schema));
  }
  const auto take = [&](const std::shared_ptr<const MaterialObject>& object) {
    if (!bind(object->binding())) unplaced.push_back(object);
  };
  // The older come first, since a later one for the same place replaces them.
  std::ranges::for_each(other.unplaced, take);
  std::ranges::for_each(other.objects, take, &BoundObject::given);
}

Result<void> MaterialVersion::write_missing() {
  for (std::uint32_t block = 0; block < values.size(); ++block) {
    if (auto written = write_slot(block); !written)
      return within(written.error(), "block '", layout->name_of(block), "'");
  }
  if ((targets & dirty::material_row) != 0 && !row) {
    if (auto written = write_row(); !written) return within(written.error(), "the material table");
  }
  for (const GroupLayout& group : layout->groups) {
    if ((targets & dirty::group(group.number)) == 0 || group.is_pushed) continue;
    if (auto written = write_group(group); !written)
      return within(written.error(), "set ", group.number);
  }
  choose_key();
  return {};
}

Result<void> MaterialVersion::write_slot(std::uint32_t block) {
  const BlockLayout& home = layout->bound_blocks[block];
  std::shared_ptr<const Value>& value = values[block];
  if (!value || value->slot || home.home != BlockLayout::Home::buffer || home.is_writable)
    return {};
  auto slot = store.create_slot(std::span(value->storage).first(home.size));
  if (!slot) return slot.error();
  // Only a copy that was made in the middle of an edit can share a value that has no slot yet.
  if (value.use_count() != 1) value = make_shared_in<Value>(store.material_memory(), *value);
  auto& own = const_cast<Value&>(*value);
  own.slot = *std::move(slot);
  own.packed = {own.storage.data(), own.packed.size, *own.slot};
  return {};
}

void MaterialVersion::choose_key() {
  const bool has_row = (targets & dirty::material_row) != 0;
  index.key = 0;
  keyed_group = nullptr;
  if (has_row && !row) return;
  for (const GroupLayout& group : layout->groups) {
    if (keyed_group == nullptr && (targets & ~dirty::material_row) == dirty::group(group.number) &&
        groups[group.index].handle != 0 && group.dynamic_count <= 1)
      keyed_group = &group;
  }
  if (merged_targets == dirty::material_row) {
    index.key = row->rows->key_of(row->size_class);
  } else if (keyed_group != nullptr) {
    index.key = key_of(*keyed_group) + (has_row ? 1 + row->size_class : 0);
  }
}

Result<void> MaterialVersion::write_row() {
  std::vector<std::byte> bytes(layout->material_layout->rows.stride);
  std::vector<Descriptor> textures(layout->row_textures());
  index = {};
  for (std::size_t part = 0; part < layout->row_parts.size(); ++part) {
    const auto [is_texture, id, place] = layout->row_parts[part];
    if (const BoundObject* object = is_texture ? find(id, 0) : nullptr) {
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
  auto contents =
      make_shared_in<GroupContents>(store.material_memory(), group, store.material_memory());
  MaterialGroup made;
  bool has_blocks = false;
  for (std::size_t part = 0; part < group.bindings.size(); ++part) {
    const GroupBinding& binding = group.bindings[part];
    if (binding.source == GroupBinding::Source::nothing) continue;
    if (binding.source == GroupBinding::Source::objects) {
      const std::span<const BoundObject> own = objects_of(binding.id);
      if (own.empty() || own.front().element != 0) {
        made.lacks |= part_bit(part);
      } else if (own.size() < binding.count) {
        made.lacks |= array_gaps;
        const Descriptor* filler = layout->array_default(binding.id);
        for (std::uint32_t element = 0; element < binding.count; ++element)
          contents->put(binding.first + element,
                        filler != nullptr ? *filler : own.front().descriptor);
      }
      for (const BoundObject& object : own)
        contents->put(binding.first + object.element, object.descriptor);
      continue;
    }
    // A buffer of ferry's can't be left unwritten, as its dynamic offset must be in range.
    if (binding.source != GroupBinding::Source::block || !values[binding.id] ||
        layout->blocks[binding.id].is_writable)
      return {};
    has_blocks |= layout->routes[binding.id].route != Route::batch;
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
  made.offset = group.dynamic_count != 0 ? contents->offsets.front() : 0;
  made.id = group.index + 1;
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
  if (origin_ != nullptr) return origin_->as_read_by(reader);
  if (layout->family != reader.family) {
    return fail(ErrorCode::invalid_argument, name.empty() ? "the material" : label(),
                " was made for another family than that of the program in use");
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
  auto version = make_shared_in<MaterialVersion>(
      store.material_memory(),
      std::shared_ptr<const FamilyLayout>(std::shared_ptr<const FamilyLayout>(), &reader), store);
  version->origin_ = this;
  version->take_parts(*this);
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
  if (merged_targets != other.merged_targets ||
      (merged_targets & ~(dirty::groups | dirty::material_row)) != 0)
    return false;
  if ((targets & dirty::material_row) != 0 &&
      (!row || !other.row || index.lacks != other.index.lacks))
    return false;
  for (std::size_t block = 0; block < values.size(); ++block) {
    if (layout->blocks[block].target != dirty::material_row && values[block] != other.values[block])
      return false;
  }
  const auto has_those_of = [this](const MaterialVersion& first, const MaterialVersion& second) {
    return std::ranges::all_of(second.objects, [&](const BoundObject& object) {
      if ((layout->objects[object.resource].target & dirty::groups) == 0) return true;
      const BoundObject* like = first.find(object.resource, object.element);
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

}  // namespace ferry
