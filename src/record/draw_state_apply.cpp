// The part of DrawState that binds what a draw reads.
#include <algorithm>
#include <bit>
#include <cstring>

#include "message.hpp"
#include "record/draw_state.hpp"

namespace ferry {

using Source = GroupBinding::Source;

FERRY_DETAIL_INLINE bool DrawState::apply_groups() {
  if ((cursor_.dirty & dirty::groups) != 0) {
    const bool are_bound = bind_dirty_groups();
    queue_.send_binds();
    if (!are_bound) return false;
  }
  // A shader may change its copy of a block, so the next draw binds another.
  cursor_.dirty = (cursor_.dirty & ~dirty::groups) | plan_->writable_targets;
  return true;
}

bool DrawState::apply(const MaterialVersion* material, bool is_argument) {
  const Dirty overridden =
      !is_argument && overrides_epoch_ == cursor_.material_epoch ? overrides_ : 0;
  if (!is_argument) material = cursor_.material.version;
  if (material == nullptr && (is_argument || cursor_.material.index.lacks != 0)) [[unlikely]] {
    return queue_.skip(unusable_material);
  }
  material_stands_ = !is_argument;
  if (material != given_material_ || overridden != applied_overrides_) {
    if (!change_material(material, overridden)) return false;
  }
  if ((cursor_.dirty & dirty::tables) != 0 && !refresh_tables()) return false;
  if ((cursor_.dirty & dirty::material_row) != 0 && !apply_row()) return false;
  if (!apply_groups()) return false;
  if ((cursor_.dirty & dirty::push_constants) != 0 && !apply_push()) return false;

  cursor_.dirty &= ~(dirty::material_row | dirty::push_constants | dirty::skipped);
  exchange_.key_count = 0;
  if (material != nullptr && material == material_ && material->keyed_group != nullptr &&
      material->index.key != 0)
    plan_exchange();
  note_applied(material, is_argument);
  return true;
}

bool DrawState::bind_dirty_groups() {
  const Dirty replaced = applied_overrides_ | argument_targets_ | common_targets_;
  for (Dirty rest = cursor_.dirty & dirty::groups; rest != 0; rest &= rest - 1) {
    const auto number = static_cast<std::uint32_t>(std::countr_zero(rest)) - dirty::first_group_bit;
    const GroupUse& use = plan_->groups[number];
    const GroupLayout& group = *use.group;
    const MaterialGroup* own = (material_targets_ & ~replaced & dirty::group(number)) != 0
                                   ? &material_->groups[group.index]
                                   : nullptr;
    if (own == nullptr || own->handle == 0 ||
        (own->lacks != 0 && (own->lacks & (use.reads | groups_[group.index].fills_gaps)) != 0) ||
        &group == plan_->record.group ||
        (layout_.backend.traits.uses_whole_groups && (use.unread & ~own->lacks) != 0)) {
      if (!compose(use)) return false;
      continue;
    }
    BoundGroup& bound = bound_[number];
    // An offset that the program does not read would keep equal groups apart in a sorted batch.
    const std::uint32_t offset = use.reads_a_block || group.dynamic_count > 1 ? own->offset : 0;
    if (bound.owner != nullptr && bound.group == &group &&
        (!use.reads_a_block || bound.offset == offset) &&
        own->binds_like(bound.owner->groups[group.index], use))
      continue;
    bound = {nullptr, material_, &group, own->handle, offset, own->hash};
    const std::uint32_t* offsets =
        group.dynamic_count > 1 ? own->contents->offsets.data() : &bound.offset;
    queue_.join_bind(number, own->handle, offsets, group.dynamic_count,
                     groups_[group.index].run_ends);
  }
  return true;
}

void DrawState::plan_exchange() {
  const GroupLayout& group = *material_->keyed_group;
  const bool has_row = material_->row != nullptr;
  if (((applied_overrides_ | argument_targets_ | common_targets_) & material_targets_) != 0 ||
      (has_row && !has_own_row_))
    return;
  BoundGroup* bound =
      (plan_->targets & dirty::group(group.number)) != 0 ? &bound_[group.number] : nullptr;
  if (bound != nullptr && (bound->owner == nullptr || bound->group != &group)) return;
  const std::uint32_t size_classes = plan_->row_parts.empty() || !has_row
                                         ? MaterialRows::most_size_classes
                                         : bound_size_class_ + 1;
  const GroupUse* use = bound != nullptr ? &plan_->groups[group.number] : nullptr;
  exchange_ = {.first_key = material_->index.key - (has_row ? material_->row->size_class : 0),
               .key_count = has_row ? size_classes : 1,
               .row_reads = plan_->row_reads,
               .group = group.index + 1,
               .has_row = has_row,
               .bound = bound};
  if (use == nullptr) return;
  // The program may be drawing into a texture that it does not read.
  exchange_.lacks = layout_.backend.traits.uses_whole_groups ? use->unread : 0;
  exchange_.parts = use->reads | groups_[group.index].fills_gaps | exchange_.lacks;
  exchange_.number = group.number;
  exchange_.dynamic_count = group.dynamic_count;
  exchange_.run_ends = &groups_[group.index].run_ends;
  exchange_.offset_mask = use->reads_a_block ? UINT32_MAX : 0;
  exchange_.compares_contents = !use->reads_a_block && material_->groups[group.index].hash != 0;
  const RecordFormat& record = plan_->record;
  if (!queue_.joins_binds() || record.binding != RecordFormat::Binding::dynamic_offset ||
      record.group->dynamic_count != 1)
    return;
  exchange_.follows_record = group.number == record.group->number + 1;
  exchange_.pairs_with_record =
      exchange_.follows_record || group.number + 1 == record.group->number;
}

bool DrawState::change_material(const MaterialVersion* material, Dirty overridden) {
  Dirty outdated = overridden ^ applied_overrides_;
  applied_overrides_ = overridden;
  if (material != given_material_) {
    given_material_ = material_ = material;
    if (material != nullptr && material->layout.get() != &layout_) [[unlikely]] {
      const auto converted = material->as_read_by(layout_);
      if (!converted) return queue_.stop(converted.error());
      material_ = *converted;
    }
    const Dirty targets = material != nullptr ? material_->targets : 0;
    // The row decides which other materials the cursor may take, even if neither has a part in it.
    outdated |= std::exchange(material_targets_, targets) | targets | dirty::material_row;
  }
  cursor_.dirty |= outdated & plan_->targets;
  return true;
}

inline const PackedValue* DrawState::value_of(std::uint32_t block) const {
  const BlockState& state = blocks_[block];
  if (state.argument_call == call_) return &state.argument;
  if (material_ != nullptr && material_->values[block] && !overrides_material(given_in_[block]))
    return &material_->values[block]->packed;
  return given_in_[block] >= first_epoch_ ? &state.standing : nullptr;
}

inline const Descriptor* DrawState::object_of(std::uint32_t resource, std::uint32_t element) const {
  const ObjectState& state = objects_[layout_.objects[resource].first + element];
  if (material_ != nullptr && !overrides_material(state.given_in)) {
    if (const auto* own = material_->find(resource, element)) return &own->descriptor;
  }
  return state.given_in != 0 ? state.descriptor : nullptr;
}

const char* DrawState::why_missing() const {
  if (!material_stands_ && cursor_.material.version != nullptr)
    return ". The call's own material takes the place of all of the one that set() gave";
  return layout_.generation > 1 && !layout_.is_open
             ? ". A reloaded program has nothing that was given to the old one"
             : "";
}

const char* DrawState::call_noun() const {
  return plan_->use.traces ? "trace" : plan_->use.computes ? "dispatch" : "draw";
}

std::string DrawState::name_draw() const {
  return text("a ", call_noun(), material_ != nullptr ? " with " + material_->label() : "");
}

bool DrawState::skip_for_value(std::uint32_t block) {
  return queue_.skip([&] {
    const Schema::Block& declared = layout_.schema.blocks()[block];
    return fail(ErrorCode::missing_value, name_draw(), " reads ",
                to_string(layout_.schema.resource_of(declared)), ", which has no value; give your ",
                to_string(*declared.type), " to set() or to the ", call_noun(), why_missing());
  });
}

bool DrawState::skip_for_object(std::uint32_t resource, std::uint32_t element) {
  return queue_.skip([&] {
    const Resource& declared = layout_.schema.resources()[resource];
    return fail(ErrorCode::missing_value, name_draw(), " reads ",
                declared.count > 1 ? text("element ", element, " of ") : "", to_string(declared),
                ", which was never given to bind() or to the ", call_noun(), "'s material",
                declared.block ? ", nor declared when the program was made" : "", why_missing());
  });
}

// An upload since a table was bound may have moved it, lengthened it or laid it out anew.
bool DrawState::refresh_tables() {
  bool reads_any = false;
  for (auto& [resource, table, revision] : tables_) {
    if (plan_->resource_targets[resource] == 0) continue;
    reads_any = true;
    if (revision == table->rows.revision) continue;
    auto rows = table->all_rows(context_.frame);
    if (!rows) return queue_.stop(rows.error());
    if (auto fits = table->check_fits(layout_, resource); !fits) return queue_.stop(fits.error());
    if (auto same = plan_->check_view(layout_.schema, resource); !same)
      return queue_.stop(same.error());
    const Backend& backend = layout_.backend;
    if (rows->size > backend.limits.storage.max_range) {
      return queue_.stop(fail(ErrorCode::limit_exceeded, "table '", table->rows.name(), "' has ",
                              rows->size, " bytes, and the device's storage buffer range is ",
                              backend.limits.storage.max_range));
    }
    const ShaderType& array = *layout_.schema.resources()[resource].block;
    if (auto true_length =
            check_array_length(backend.traits, array, rows->size, 0, table->rows.name());
        !true_length)
      return queue_.stop(true_length.error());
    rows->size = std::max(rows->size, 1U);
    if (plan_->use.writes[resource]) table->written_on_gpu.store(true, std::memory_order_relaxed);
    revision = table->rows.revision;
    *objects_[layout_.objects[resource].first].descriptor = Descriptor::of(*rows);
    cursor_.dirty |= plan_->resource_targets[resource];
  }
  if (!reads_any) cursor_.dirty &= ~dirty::tables;
  return true;
}

FERRY_DETAIL_INLINE void DrawState::show_rows(const Placement& rows, Handle textures) {
  if (bound_rows_.page != rows.page || bound_rows_.offset != rows.offset) {
    bound_rows_ = rows;
    cursor_.dirty |= dirty::group(layout_.material_layout->rows.slot.set);
  }
  if (plan_->texture_places.empty() || std::exchange(bound_textures_, textures) == textures) return;
  queue_.bind_group(layout_.material_layout->array->slot.set, textures, nullptr, 0,
                    queue_.counts.run_ends.memory);
}

FERRY_DETAIL_INLINE bool DrawState::add_row(const Descriptor* contents) {
  FrameMaterials& frame = *frame_rows_;
  if (!frame.has_room()) [[unlikely]] {
    if (auto reserved = frame.reserve(1); !reserved) return queue_.stop(reserved.error());
  }
  cursor_.applied_row = frame.add(contents, *plan_);
  show_rows(frame.rows(), frame.textures());
  return true;
}

bool DrawState::apply_given() {
  if (given_material_ != nullptr) return false;
  assert(argument_targets_ == 0 && material_stands_);
  if ((cursor_.dirty & dirty::material_row) != 0) {
    if (!is_row_given_ || !add_row(storage_.data())) return false;
    cursor_.standing_row = cursor_.applied_row;
    cursor_.dirty &= ~dirty::material_row;
  }
  return apply_groups();
}

bool DrawState::apply_row() {
  cursor_.key_count = 0;
  const Dirty replaced = applied_overrides_ | argument_targets_ | common_targets_;
  has_own_row_ = material_ != nullptr && material_->row && (replaced & dirty::material_row) == 0 &&
                 (material_->index.lacks & plan_->row_reads) == 0;
  cursor_.applied_row = 0;
  if (!has_own_row_) return plan_->row_parts.empty() || compose_row();

  const MaterialRows& rows = *material_->row->rows;
  const MaterialBuffer& buffer = *rows.current.load(std::memory_order_acquire);
  cursor_.applied_row = material_->index.row;
  if (material_->merged_targets == dirty::material_row && !plan_->binds_row_parts) {
    cursor_.first_key = rows.key_of(0);
    cursor_.key_count = buffer.size_class() + 1;
  }
  bound_size_class_ = buffer.size_class();
  if (!plan_->row_parts.empty()) show_rows(buffer.rows(), buffer.textures());
  return true;
}

bool DrawState::compose_row() {
  const bool is_given = ((material_targets_ | argument_targets_) & dirty::material_row) == 0;
  if (is_given && is_row_given_) return add_row(storage_.data());
  for (const auto& [is_texture, id, place] : plan_->row_parts) {
    if (is_texture) {
      const Descriptor* texture = object_of(id, 0);
      if (texture == nullptr) return skip_for_object(id, 0);
      row_scratch_[layout_.objects[id].in_row] = *texture;
    } else {
      const PackedValue* value = value_of(id);
      if (value == nullptr) return skip_for_value(id);
      detail::copy_vectors(reinterpret_cast<std::byte*>(row_scratch_) + place, value->bytes,
                           value->size);
    }
  }
  if (!is_given) return add_row(row_scratch_);
  // Without a material or an argument, what set() and bind() gave already is the row's contents.
  is_row_given_ = true;
  return add_row(storage_.data());
}

bool DrawState::apply_push() {
  const PackedValue* value = value_of(plan_->push_block);
  if (value == nullptr) return skip_for_value(plan_->push_block);
  const std::span<const std::byte> bytes(value->bytes, value->size);
  if (pushed_.size() == bytes.size() &&
      std::memcmp(pushed_.data(), bytes.data(), bytes.size()) == 0)
    return true;
  pushed_.assign(bytes.begin(), bytes.end());
  ++pushes_;
  std::uint64_t& reason = run_ends_[layout_.schema.blocks()[plan_->push_block].resource];
  queue_.rebinding(constants_slot, reason).push_constants(bytes);
  return true;
}

template <bool Joins>
FERRY_DETAIL_INLINE bool DrawState::bind_composed(GroupState& state, const GroupLayout& group,
                                                  bool may_repeat, std::uint64_t& reason) {
  if (group.is_pushed) {
    state.handle = 1;
    ++queue_.counts.set_binds;
    queue_.rebinding(group_slot(group.number), reason).push_group(group, state.contents, nullptr);
    return true;
  }
  if ((!state.is_filled || state.handle == 0) && !find_composed(state, group, may_repeat))
    return false;
  const std::uint32_t* const offsets = state.contents.offsets.data();
  Joins ? queue_.join_bind(group.number, state.handle, offsets, group.dynamic_count, reason)
        : queue_.bind_group(group.number, state.handle, offsets, group.dynamic_count, reason);
  return true;
}

// What the program does not read stays as it was, so programs that take turns can share a group.
bool DrawState::compose(const GroupUse& use) {
  const GroupLayout& group = *use.group;
  GroupState& state = groups_[group.index];
  bool moved = false;
  BoundGroup& bound = bound_[group.number];
  std::optional<std::uint32_t> changed_resource;
  for (const GroupBinding& binding : use.bindings) {
    bool changed = false;
    if (!put(state, binding, changed)) {
      bound = {};  // The next draw could not tell which offsets have moved.
      return false;
    }
    if (!changed) continue;
    moved = true;
    // A pool changes only with its page.
    const bool is_pool = binding.source == Source::block && plan_->blocks[binding.id].is_pooled;
    if (!changed_resource && !is_pool) changed_resource = layout_.resource_of(binding);
  }
  if (layout_.backend.traits.uses_whole_groups) {
    for (const std::uint32_t object : use.unread_objects) {
      if (state.contents.put(object, {})) state.handle = 0;
    }
  }
  if (&state == record_group_) {
    // It is bound with each record.
    if (group.is_pushed) state.handle = 0;
    bound = {};
    cursor_.is_standing_bound = false;
    return true;
  }
  if (bound.composed == &state && state.handle != 0 && !moved) return true;
  std::uint64_t& reason = changed_resource         ? run_ends_[*changed_resource]
                          : bound.owner != nullptr ? state.run_ends
                                                   : queue_.counts.run_ends.memory;
  bound = {&state, nullptr};
  return bind_composed<true>(state, group, true, reason);
}

namespace {

/// Notes in `changed` whether the group must be bound again, and forgets its `handle` if it takes
/// another.
FERRY_DETAIL_INLINE void point(GroupContents& contents, Handle& handle, const GroupBinding& binding,
                               const Placement& place, bool& changed) {
  changed =
      binding.dynamic_offset != no_id && contents.offsets[binding.dynamic_offset] != place.offset;
  if (!contents.point(binding, place)) return;
  handle = 0;
  changed = true;
}

}  // namespace

inline bool DrawState::put(GroupState& state, const GroupBinding& binding, bool& changed) {
  if (binding.source == Source::block) return put_block(state, binding, changed);
  if (binding.source == Source::objects) {
    if (binding.count != 1) return put_array(state, binding, changed);
    const Descriptor* object = object_of(binding.id, 0);
    if (object == nullptr) return skip_for_object(binding.id, 0);
    if (state.contents.put(binding.first, *object)) {
      state.handle = 0;
      changed = true;
    }
    return true;
  }
  if (binding.is_inline) return true;  // The cursor writes such a record into the contents itself.
  const Placement place = binding.source == Source::records ? context_.stream.records()
                          : binding.source == Source::links ? context_.stream.links()
                                                            : bound_rows_;
  point(state.contents, state.handle, binding, place, changed);
  return true;
}

// This chooses as object_of() does, but walks the material's elements once.
FERRY_DETAIL_NOINLINE bool DrawState::put_array(GroupState& state, const GroupBinding& binding,
                                                bool& changed) {
  const auto shorter = plan_->use.short_arrays.find(binding.id);
  const std::uint32_t count = binding.count;
  const std::uint32_t needed = shorter != plan_->use.short_arrays.end() ? shorter->second : count;
  // The set's layout has elements that this program does not need, and something must fill them.
  const Descriptor* filler = layout_.array_default(binding.id);
  if (filler == nullptr) filler = object_of(binding.id, 0);
  const ObjectState* const given = &objects_[layout_.objects[binding.id].first];
  Descriptor* const descriptors = &state.contents[binding.first];
  auto own =
      material_ != nullptr ? material_->objects_of(binding.id) : std::span<const BoundObject>();
  for (std::uint32_t element = 0; element < count; ++element) {
    const Descriptor* object = given[element].given_in != 0 ? given[element].descriptor
                               : element >= needed          ? filler
                                                            : nullptr;
    if (!own.empty() && own.front().element == element) {
      if (!overrides_material(given[element].given_in)) object = &own.front().descriptor;
      own = own.subspan(1);
    }
    if (object == nullptr) return skip_for_object(binding.id, element);
    if (descriptors[element] == *object) continue;
    descriptors[element] = *object;
    state.handle = 0;
    changed = true;
  }
  return true;
}

bool DrawState::put_block(GroupState& state, const GroupBinding& binding, bool& changed) {
  const PackedValue* value = value_of(binding.id);
  if (value == nullptr) return skip_for_value(binding.id);
  if (binding.is_inline) {
    std::byte* const bytes = state.contents.inline_bytes(binding);
    if (std::memcmp(bytes, value->bytes, value->size) == 0) return true;
    detail::copy_vectors(bytes, value->bytes, value->size);
    state.handle = 0;
    changed = true;
    return true;
  }
  const BlockLayout& home = plan_->blocks[binding.id];
  if (home.is_pooled) {
    const Page* const page = value->place.page;
    point(state.contents, state.handle, binding, {page, 0, std::min(page->size, home.max_range)},
          changed);
    return true;
  }
  const Schema::Block& declared = layout_.schema.blocks()[binding.id];
  const bool has_array = declared.copy.has_runtime_array();
  if (has_array) {
    if (auto true_length =
            check_array_length(layout_.backend.traits, *layout_.schema.resource_of(declared).block,
                               value->size, binding.least_size, declared.name);
        !true_length)
      return queue_.stop(true_length.error());
  }
  Placement place = value->place;
  if (place.page == nullptr || home.is_writable) {
    const std::uint32_t size = has_array ? std::max(value->size, 1U) : home.size;
    const auto fresh = context_.shared.allocate(size, home.alignment);
    if (!fresh) return queue_.stop(within(fresh.error(), "block '", declared.name, "'"));
    place = *fresh;
    std::memcpy(place.bytes(), value->bytes, size);
    // A shader may change this copy, so the next draw takes another.
    if (!home.is_writable) value->place = place;
  }
  point(state.contents, state.handle, binding, place, changed);
  return true;
}

bool DrawState::find_composed(GroupState& state, const GroupLayout& group, bool may_repeat) {
  // The program does not read these buffers, but a dynamic offset must still be in range, and a set
  // that outlives the frame must not keep pointing at a page that is gone.
  for (std::size_t i = 0; !state.is_filled && i < group.bindings.size(); ++i) {
    const GroupBinding& binding = group.bindings[i];
    if (!binding.is_ferrys_buffer() || state.contents[binding.first].is_given()) continue;
    const auto place =
        context_.shared.allocate(binding.least_size, layout_.backend.traits.buffer_alignment);
    if (!place) return queue_.stop(within(place.error(), "set ", group.number));
    state.contents.point(binding, *place);
  }
  state.is_filled = true;
  if (state.handle == 0) {
    std::optional<Error> error;
    state.handle = state.allocator->find(state.contents, may_repeat, queue_.counts, error);
    if (error) return queue_.stop(within(*error, "set ", group.number));
  }
  return true;
}

bool DrawState::bind_record_otherwise(std::uint32_t offset) {
  using enum RecordFormat::Binding;
  const RecordFormat& format = plan_->record;
  if (format.binding == none) return true;
  GroupState& state = *record_group_;
  const GroupLayout& group = *format.group;
  if (format.binding == dynamic_offset) {
    state.contents.offsets[format.place.dynamic_offset] = offset;
  } else {
    if (format.binding != inline_block) state.contents[format.place.first].words[1] = offset;
    if (format.binding == pushed_descriptor && state.handle != 0) {
      ++queue_.counts.set_binds;
      queue_.commands().push_group(group, state.contents, &format.place);
      return true;
    }
    state.handle = 0;
  }
  return bind_composed<false>(state, group, format.binding == dynamic_offset, state.run_ends);
}

bool DrawState::write_record(const Arguments& arguments, bool& is_standing) {
  const RecordFormat& format = plan_->record;
  std::byte* const record = cursor_.next_record();
  is_standing = arguments.fields == 0;
  if (is_standing && (cursor_.dirty & dirty::standing_record) != 0) {
    for (const std::uint32_t block : format.blocks) {
      const PackedValue* value = value_of(block);
      if (value == nullptr) return skip_for_value(block);
      is_standing &= material_ == nullptr || !material_->values[block];
    }
    if (is_standing) cursor_.dirty &= ~dirty::standing_record;
    cursor_.is_standing_bound = false;
  }
  if (is_standing) {
    if (!cursor_.is_standing_bound) cursor_.write_standing(record);
    return true;
  }
  for (const std::uint32_t block : format.blocks) {
    std::byte* const field = record + plan_->blocks[block].offset;
    const BlockState& state = blocks_[block];
    const bool is_argument = state.argument_call == call_;
    if (plan_->blocks[block].is_pooled) {
      // apply() has seen that it has a value.
      detail::copy_vectors(field, (is_argument ? state.argument : state.standing).field,
                           plan_->blocks[block].size);
      continue;
    }
    if (is_argument) {
      layout_.schema.blocks()[block].copy.pack_padded(field, state.field);
      continue;
    }
    const PackedValue* value = value_of(block);
    if (value == nullptr) return skip_for_value(block);
    detail::copy_vectors(field, value->bytes, value->size);
  }
  return true;
}

bool DrawState::begin_common_bindings(std::uint32_t count) {
  common_targets_ = dirty::groups | dirty::material_row;
  cursor_.dirty |= plan_->targets;
  if (plan_->row_parts.empty()) return true;
  const auto reserved = frame_rows_->reserve(count);
  return reserved ? true : queue_.stop(reserved.error());
}

void DrawState::end_common_bindings() {
  common_targets_ = 0;
  cursor_.dirty |= plan_->targets;
}

}  // namespace ferry
