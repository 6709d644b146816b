#include "webgpu/family_state.hpp"

#include "message.hpp"

namespace ferry::webgpu {

using Source = GroupShape::Entry::Source;

FamilyState::FamilyState(std::shared_ptr<const Family> family, FramePages& pages)
    : family_(std::move(family)), values_(*family_, pages), given_(family_->declared.size()) {
  for (const GroupShape& shape : family_->shapes) caches_.emplace_back(*family_, shape);
}

void FamilyState::end_recorder() {
  values_.begin(0);  // Nothing here goes by a frame's number.
  std::ranges::fill(given_, Given{});
  contents_.clear();
}

void FamilyState::end_frame() {
  for (GroupCache& cache : caches_) cache.drop_unused();
}

Result<bool> FamilyState::bind(const Address& where, const HostObject& object) {
  const auto resource = family_->schema.find_undeclared(where);
  if (!resource) return resource.error();
  auto bound = Bound::of(object, *family_, *resource);
  if (!bound) return bound.error();
  return give(*resource, {.object = *std::move(bound)});
}

Result<bool> FamilyState::bind(const Address& where, const std::shared_ptr<TableState>& table) {
  const auto index = family_->schema.find_undeclared(where);
  if (!index) return index.error();
  const Resource& resource = family_->schema.resources()[*index];
  if (auto usable = table->check_usable_by(*family_->heap); !usable) return usable.error();
  if (auto fits = table->format().check_fits(resource, table->rows.name()); !fits)
    return fits.error();
  return give(*index, {.table = table});
}

bool FamilyState::give(std::uint32_t resource, Given given) {
  const bool overrides = values_.override_object({resource});
  if (given_[resource] == given) return overrides;
  given_[resource] = std::move(given);
  return true;
}

Result<std::uint32_t> FamilyState::deliver(const Family::Member& program,
                                           std::span<const detail::Value> arguments,
                                           PassWriter& writer) {
  if (auto chosen = values_.choose(program, arguments); !chosen) return chosen.error();
  const auto record = program.reads_record ? values_.place_record(program) : Placement{};
  if (!record) return record.error();
  for (const GroupShape* shape : program.groups) {
    if (const MaterialVersion::Group* own = materials_group(*shape)) {
      writer.set_group(shape->number, own->handle.get(), own->contents.offsets);
      continue;
    }
    contents_.clear();
    for (const GroupShape::Entry& entry : shape->entries) {
      if (auto added = add(entry, program, *record); !added) return added.error();
    }
    writer.set_group(shape->number, caches_[shape->index].find(contents_, writer.counts.set_writes),
                     contents_.offsets);
  }
  return program.reads_record ? record->offset / family_->record->stride : 0;
}

bool FamilyState::is_overridden(std::uint32_t resource) const {
  return std::ranges::count(values_.overridden(), ResourceElement{resource}) != 0;
}

const MaterialVersion::Group* FamilyState::materials_group(const GroupShape& shape) const {
  const MaterialVersion* material = values_.material();
  if (material == nullptr || !material->groups[shape.index].handle) return nullptr;
  const auto is_replaced = [&](const GroupShape::Entry& entry) {
    if (entry.source == Source::host) return is_overridden(entry.index);
    return &values_.chosen(entry.index) != &material->values[entry.index]->packed;
  };
  return std::ranges::any_of(shape.entries, is_replaced) ? nullptr : &material->groups[shape.index];
}

Result<void> FamilyState::add(const GroupShape::Entry& entry, const Family::Member& program,
                              const Placement& record) {
  if (entry.source == Source::host) return add_host_object(entry);
  const auto least = static_cast<std::uint32_t>(entry.layout.buffer.minBindingSize);
  if (entry.source == Source::records) {
    contents_.add(entry, {record.page, 0, family_->chunk_records != 0 ? least : record.page->size});
    return {};
  }
  const auto place = values_.place(entry.index, program);
  if (!place) return place.error();
  if (place->size < least || place->size % 4 != 0) {
    const Schema::Block& block = family_->schema.blocks()[entry.index];
    const ShaderMember& array = family_->schema.resource_of(block).block->members.back();
    return fail(ErrorCode::invalid_argument, "the runtime array of block '", block.name,
                "' is too short: WebGPU binds whole words, and here at least ",
                (least - array.offset + array.type.stride - 1) / array.type.stride,
                " element(s). Pad it, and pass the count apart");
  }
  contents_.add(entry, *place);
  return {};
}

Result<void> FamilyState::add_host_object(const GroupShape::Entry& entry) {
  const MaterialVersion* material = values_.material();
  const Given& given = given_[entry.index];
  if (material != nullptr && material->objects[entry.index] && !is_overridden(entry.index)) {
    contents_.entries.push_back(material->objects[entry.index]->bound);
  } else if (given.table) {
    const auto rows = given.table->all_rows();
    if (!rows) return rows.error();
    if (entry.layout.buffer.type == WGPUBufferBindingType_Storage)
      given.table->written_on_gpu = true;
    values_.tables().add(given.table->rows);
    contents_.add(entry, *rows);
  } else if (given.object.is_given()) {
    contents_.entries.push_back(given.object);
  } else {
    return fail(ErrorCode::missing_value, "a draw reads ",
                to_string(family_->schema.resources()[entry.index]),
                ", which was never given to bind() or to the draw's material");
  }
  return {};
}

}  // namespace ferry::webgpu
