// The part of DrawState that takes values, objects and arguments.
#include "record/draw_state.hpp"

#include <algorithm>
#include <cstring>

#include "layout/conversion.hpp"
#include "message.hpp"
#include "resources/access.hpp"

namespace ferry {

DrawState::DrawState(const FamilyLayout& layout, DrawContext& context)
    : layout_(layout),
      context_(context),
      cursor_(context.cursor),
      queue_(context.queue),
      blocks_(layout.blocks.size()),
      given_in_(layout.blocks.size()),
      objects_(layout.object_count),
      run_ends_(layout.objects.size()) {
  std::uint32_t largest = 0;
  for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
    const CopyPlan& copy = layout.schema.blocks()[block].copy;
    blocks_[block].standing.size = blocks_[block].argument.size =
        copy.has_runtime_array() ? 0 : copy.padded_size();
    largest = std::max(largest, blocks_[block].standing.size);
  }
  const auto descriptors_in = [](std::size_t bytes) { return bytes / descriptor_size + 1; };
  const std::size_t values = descriptors_in(layout.standing_size);
  storage_.resize(2 * values + objects_.size() + descriptors_in(layout.row_contents_size) +
                  2 * descriptors_in(largest));
  Descriptor* next = storage_.data() + 2 * values;
  for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
    auto& [given, argument, call, field, host] = blocks_[block];
    if (layout.blocks[block].is_pooled) {
      given.field = standing() + layout.blocks[block].standing_offset;
      argument.field = given.field + values * descriptor_size;
    }
    if (given.size == 0) continue;
    given.bytes = standing() + layout.blocks[block].standing_offset;
    argument.bytes = given.bytes + values * descriptor_size;
  }
  for (const ObjectLayout& home : layout.objects) {
    for (std::uint32_t element = 0; element < home.count; ++element)
      objects_[home.first + element].descriptor =
          home.in_row != no_id ? &storage_[home.in_row] : next++;
  }
  for (std::uint32_t resource = 0; resource < layout.objects.size(); ++resource) {
    const Resource& declared = layout.schema.resources()[resource];
    for (const std::string& name : declared.names) {
      const detail::NameKey key(name);
      if (layout.objects[resource].count != 0 && !name.empty() &&
          name.size() <= detail::NameKey::longest_whole &&
          layout.schema.resource_id(name) == resource)
        named_objects_[key.hash() % named_objects_.size()] = {key, declared.kind, resource,
                                                              layout.objects[resource].first};
    }
  }
  scratch_ = reinterpret_cast<std::byte*>(next);
  record_scratch_ = reinterpret_cast<std::byte*>(next + descriptors_in(largest));
  row_scratch_ = next + 2 * descriptors_in(largest);
  groups_.reserve(layout.groups.size());
  for (const GroupLayout& group : layout.groups) {
    groups_.push_back({GroupContents(group)});
    if (group.number >= bound_.size()) bound_.resize(group.number + 1);
    if (!group.is_pushed)
      groups_.back().allocator =
          layout.backend.create_group_allocator(layout, group, context.pages);
  }
  if (layout.material_table) frame_rows_.emplace(layout, context.pages, context.shared);
}

bool DrawState::begin() {
  if (std::exchange(is_begun_, true)) return false;
  epoch_base_ = first_epoch_ = ++material_epoch_;
  standing_material_ = {};
  given_material_ = material_ = nullptr;
  material_targets_ = applied_overrides_ = argument_targets_ = 0;
  argument_count_ = 0;
  return true;
}

void DrawState::end() {
  is_begun_ = false;
  if (frame_rows_) frame_rows_->publish();
  for (const std::uint32_t id : given_objects_) {
    ObjectState& object = objects_[id];
    if (layout_.backend.traits.counts_references) retain(id, {});
    object.given_in = 0;
    *object.descriptor = {};
  }
  given_objects_.clear();
  for (GroupState& group : groups_) group.fills_gaps = 0;
  tables_.clear();
  if (queue_.counts.run_ends.total() != queue_.counts.draw_calls) name_run_ends();
}

// A steady frame allocates nothing, so the names are put together in place.
void DrawState::name_run_ends() {
  RunEnds::Binding named;
  std::size_t size = 0;
  const auto append = [&](std::uint32_t resource) {
    const auto block = layout_.schema.block_of(resource);
    const Resource& declared = layout_.schema.resources()[resource];
    const std::string_view name = block                    ? layout_.name_of(*block)
                                  : declared.names.empty() ? std::string_view()
                                                           : declared.names.front();
    const std::array<std::string_view, 3> words{size == 0 ? "'" : " or '",
                                                name.empty() ? "?" : name, "'"};
    for (const std::string_view word : words)
      size += word.copy(named.name.data() + size, named.name.size() - size);
  };
  const auto add = [&](std::uint64_t& count) {
    queue_.counts.run_ends.add({named.name.data(), std::exchange(size, 0)},
                               std::exchange(count, 0));
  };
  for (std::uint32_t resource = 0; resource < run_ends_.size(); ++resource) {
    if (run_ends_[resource] == 0) continue;
    append(resource);
    add(run_ends_[resource]);
  }
  for (const GroupLayout& group : layout_.groups) {
    if (groups_[group.index].run_ends == 0) continue;
    for (const GroupBinding& binding : group.bindings) {
      if (const auto resource = layout_.resource_of(binding)) append(*resource);
    }
    add(groups_[group.index].run_ends);
  }
}

void DrawState::select(const ProgramPlan& plan, bool keeps_bindings) {
  if (plan_ != nullptr) deselect();
  plan_ = &plan;
  if (!keeps_bindings) {
    std::ranges::fill(bound_, BoundGroup{});
    bound_rows_ = {};
    bound_textures_ = 0;
    pushed_.clear();
  }
  // Where these blocks are in the record or the row, they change without losing their places.
  for (std::uint32_t block = 0; plan.has_fallbacks && block < blocks_.size(); ++block) {
    if (layout_.fallbacks[block] && !layout_.blocks[block].is_pooled)
      blocks_[block].standing.place = {};
  }
  const RecordFormat& format = plan.record;
  record_group_ =
      format.group != nullptr && !plan.is_instanced ? &groups_[format.group->index] : nullptr;
  const bool is_inline = format.binding == RecordFormat::Binding::inline_block;
  exchange_ = {};
  is_row_given_ = false;
  context_.stream.select(
      layout_, plan,
      is_inline ? record_group_->contents.inline_bytes(format.place) : record_scratch_);
  std::fill_n(row_scratch_, layout_.row_contents_size / descriptor_size, Descriptor{});

  cursor_.dirty = (cursor_.dirty & dirty::unmerged) | plan.refuses | plan.targets | dirty::stream |
                  dirty::standing_material;
  argument_targets_ = 0;
  argument_count_ = 0;
  for (BoundTable& bound : tables_) {
    bound.revision.reset();
    cursor_.dirty |= dirty::tables;
  }
  cursor_.fields = &plan.fields;
  cursor_.sole_type = plan.sole_field.verbatim_type;
  cursor_.standing = standing();
  cursor_.is_standing_bound = false;
  cursor_.standing_record = plan.is_instanced || format.blocks.empty()
                                ? standing() + layout_.row_contents_size
                                : blocks_[format.blocks[0]].standing.bytes;
  cursor_.record_size = format.size;
  cursor_.given_in = given_in_.data();
  cursor_.material = standing_material_;
  cursor_.material_epoch = material_epoch_;
  cursor_.row_reads = plan.row_reads;
}

void DrawState::deselect() {
  assert(!exchange_.is_due);
  // The cursor changes its record's blocks without telling, and the next program may bind them.
  const MaterialVersion* material = cursor_.material.version;
  for (const std::uint32_t block : plan_->record.blocks) {
    if (!layout_.blocks[block].is_pooled) blocks_[block].standing.place = {};
    if (given_in_[block] == cursor_.material_epoch && material != nullptr &&
        material->values[block])
      note_override(layout_.blocks[block].all_targets);
  }
  standing_material_ = cursor_.material;
  material_epoch_ = cursor_.material_epoch;
  if (plan_->record.binding == RecordFormat::Binding::push_constants) pushed_.clear();
  if (record_group_ != nullptr && plan_->record.binding == RecordFormat::Binding::inline_block)
    record_group_->handle = 0;
  plan_ = nullptr;
  cursor_.dirty = dirty::refuses_all | (cursor_.dirty & dirty::unmerged);
  cursor_.fields = &detail::no_block_fields;
  cursor_.sole_type = detail::BlockField::no_type;
  cursor_.key_count = 0;
}

void DrawState::rewind(Tick now, Tick cutoff) {
  for (BlockState& block : blocks_) {
    block.standing.place = block.argument.place = {};
  }
  shrink_arrays();
  for (GroupState& group : groups_) {
    group.contents.clear();
    group.handle = 0;
    group.is_filled = false;
    if (group.allocator) group.allocator->rewind(now, cutoff);
  }
  if (frame_rows_) frame_rows_->rewind(now, cutoff);
}

inline DrawState::BlockValue DrawState::value_for(std::uint32_t block, const Value& value) const {
  const CopyPlan& copy = layout_.schema.blocks()[block].copy;
  return {value.data, copy.has_runtime_array() ? copy.items_in(value.data, *value.type) : Items{}};
}

bool DrawState::pack(std::uint32_t block, HeldValue& held, const BlockValue& value, bool& changed) {
  const CopyPlan& copy = layout_.schema.blocks()[block].copy;
  if (copy.has_runtime_array()) return pack_array(block, held, value, changed);
  const void* bytes = value.data;
  std::uint32_t size = layout_.schema.blocks()[block].type->size;
  if (!copy.is_verbatim()) {
    copy.pack_padded(scratch_, value.data);
    bytes = scratch_;
    size = held.size;
  }
  changed = std::memcmp(held.bytes, bytes, size) != 0;
  if (!changed) return true;
  std::memcpy(held.bytes, bytes, size);
  held.place = {};
  return true;
}

void DrawState::note_override(Dirty target) {
  const std::uint64_t epoch = cursor_.material_epoch;
  overrides_ = (std::exchange(overrides_epoch_, epoch) == epoch ? overrides_ : 0) | target;
  // The last draw may have seen another part of this target overridden, in the same material.
  cursor_.dirty |= (target & plan_->targets) | dirty::standing_material;
  cursor_.material.index.key = 0;
}

bool DrawState::set(const Address* block, const Value& value) {
  const Schema& schema = layout_.schema;
  const std::uint32_t id = block != nullptr
                               ? schema.block_id(schema.resource_id(*block), *value.type)
                               : schema.block_id(*value.type, Schema::Use::set);
  if (id != no_id) [[likely]] {
    return set_block(id, value_for(id, value));
  }
  if (block != nullptr && schema.takes_as_member(*block, *value.type))
    return set_member(*block, value);
  return queue_.stop((block != nullptr ? schema.find_block(*block, *value.type)
                                       : schema.find_block(*value.type, Schema::Use::set))
                         .error());
}

bool DrawState::set_block(std::uint32_t id, const BlockValue& value) {
  const Schema& schema = layout_.schema;
  const std::uint64_t before = std::exchange(given_in_[id], cursor_.material_epoch);
  const BlockLayout& home = plan_->blocks[id];
  HeldValue& held = blocks_[id].standing;
  if (home.home == BlockLayout::Home::record && !home.is_pooled) {
    schema.blocks()[id].copy.pack_padded(held.bytes, value.data);
    // A program that binds the block must not take the material's value in place of this.
    if (const MaterialVersion* material = cursor_.material.version;
        material != nullptr && material->values[id])
      note_override(home.all_targets);
    return true;
  }
  bool changed = false;
  if (!pack(id, held, value, changed)) {
    given_in_[id] = before;  // dump() still works, and must not read an earlier frame's array.
    return false;
  }
  // An earlier recorder of the frame left these bytes in a page. Which one came first is often
  // chance, and the counts should not be.
  if (before < first_epoch_ && held.place.page != nullptr && !changed)
    queue_.counts.bytes_used += held.place.size;
  if (const MaterialVersion* material = cursor_.material.version;
      before != cursor_.material_epoch && material != nullptr &&
      (material->targets & home.target) != 0 && material->values[id]) {
    note_override(home.all_targets);
    changed = true;
  }
  if (changed || before < first_epoch_) {
    const Dirty target = plan_->resource_targets[schema.blocks()[id].resource];
    cursor_.dirty |= target;
    if (target == 0) cursor_.is_standing_bound = false;
  }
  return true;
}

bool DrawState::set(const detail::MaterialRef& material) {
  const MaterialVersion* before = cursor_.material.version;
  if (material.index.key - exchange_.first_key < exchange_.key_count) {
    cursor_.material = material;
  } else if (material.version == nullptr) {
    queue_.skip(unusable_material);
    cursor_.material = {.index = {.lacks = UINT32_MAX}};  // apply() skips its draws.
    cursor_.dirty |= dirty::standing_material;
  } else {
    const auto converted = material.version->as_read_by(layout_);
    if (!converted) return queue_.stop(converted.error());
    cursor_.material = (*converted)->ref();
  }
  if (cursor_.material.version != before || overrides_epoch_ == cursor_.material_epoch)
    cursor_.dirty |= dirty::standing_material;
  ++cursor_.material_epoch;
  return true;
}

bool DrawState::bind(const Address& where, const ErasedObject& object, std::uint32_t element) {
  const std::uint32_t resource = layout_.schema.resource_id(where);
  if (resource == no_id || !layout_.objects[resource].is_bindable) [[unlikely]] {
    return queue_.stop(layout_.find_bindable(where).error());
  }
  const auto descriptor =
      describe(layout_.backend, object, layout_.schema.resources()[resource], element);
  if (!descriptor) return queue_.stop(descriptor.error());
  const std::uint32_t first = layout_.objects[resource].first;
  if (first == no_id) return true;  // No program reads it.
  if (!tables_.empty()) drop_table(resource);
  if (layout_.backend.traits.counts_references) retain(first + element, object);
  give(resource, element, *descriptor);
  return true;
}

void DrawState::retain(std::uint32_t id, const ErasedObject& given) {
  if (objects_[id].given == given) return;
  layout_.backend.retain(given);
  layout_.backend.release(std::exchange(objects_[id].given, given));
}

void DrawState::give(std::uint32_t resource, std::uint32_t element, const Descriptor& descriptor) {
  const ObjectLayout& home = layout_.objects[resource];
  const std::uint64_t before = objects_[home.first + element].given_in;
  if (before == 0) {
    given_objects_.push_back(home.first + element);
    for (std::size_t i = 0; element != 0 && i < groups_.size(); ++i) {
      if ((home.all_targets & dirty::group(layout_.groups[i].number)) != 0)
        groups_[i].fills_gaps = array_gaps;
    }
  }
  if (const MaterialVersion* material = cursor_.material.version;
      before != cursor_.material_epoch && material != nullptr &&
      (material->targets & home.target) != 0 && material->find(resource, element) != nullptr)
    note_override(home.all_targets);
  replace({.resource = resource, .id = home.first + element}, descriptor);
}

void DrawState::drop_table(std::uint32_t resource) {
  std::erase_if(tables_, [&](const BoundTable& bound) { return bound.resource == resource; });
}

bool DrawState::bind(std::uint32_t resource, const Placement& place) {
  if (layout_.objects[resource].first == no_id) return true;
  drop_table(resource);
  give(resource, 0, Descriptor::of(place));
  return true;
}

bool DrawState::bind(const Address& where, const std::shared_ptr<TableState>& table) {
  const std::uint32_t resource = layout_.schema.resource_id(where);
  if (resource == no_id || !layout_.objects[resource].is_bindable)
    return queue_.stop(layout_.find_bindable(where).error());
  const std::uint32_t first = layout_.objects[resource].first;
  const auto bound = std::ranges::find(tables_, resource, &BoundTable::resource);
  if (bound == tables_.end() || bound->table != table) {
    if (auto usable = table->check_usable_by(layout_.backend); !usable)
      return queue_.stop(usable.error());
    if (auto fits = table->check_fits(layout_, resource);
        !fits && fits.error().code != ErrorCode::upload_pending)
      return queue_.stop(fits.error());
    if (first == no_id) return true;
    (bound == tables_.end() ? tables_.emplace_back() : *bound) = {resource, table};
    cursor_.dirty |= dirty::tables;
  }
  // Its descriptor is made when a draw reads it, since an upload may move its rows until then.
  if (layout_.backend.traits.counts_references) retain(first, {});
  give(resource, 0, *objects_[first].descriptor);
  return true;
}

void DrawState::drop_arguments() {
  cursor_.dirty = (cursor_.dirty | argument_targets_) & ~dirty::arguments;
  argument_targets_ = 0;
  argument_count_ = 0;
}

// A block that had an argument in the last call too, and has the same again, stays as it is bound.
bool DrawState::take(std::span<const Value> values, Arguments& arguments) {
  const std::uint64_t previous = call_++;
  Dirty targets = 0;
  std::uint32_t count = 0;
  std::uint32_t repeated = 0;
  for (const Value& value : values) {
    if (value.type->kind == HostType::Kind::material) {
      if (std::exchange(arguments.has_material, true))
        return queue_.stop(
            fail(ErrorCode::ambiguous, "one ", call_noun(), " was given two materials"));
      arguments.material =
          detail::Access::ref(*static_cast<const AnyMaterial*>(value.data)).version;
      continue;
    }
    std::uint32_t block = no_id;
    bool changed = false;
    if (value.type->kind == HostType::Kind::row) {
      if (!take_row(*static_cast<const TableRow*>(value.data), arguments, block, changed))
        return false;
    } else if (value.type->kind == HostType::Kind::stored) {
      if (!take_stored(*static_cast<const detail::StoredValue*>(value.data), arguments, block,
                       changed))
        return false;
    } else if (value.type->kind == HostType::Kind::bytes) {
      BlockValue whole;
      if (!find_value(*static_cast<const Bytes*>(value.data), block, whole) ||
          !take_value(block, whole, arguments, changed))
        return false;
    } else {
      block = layout_.schema.block_id(*value.type, Schema::Use::draw_argument);
      if (block == no_id) [[unlikely]] {
        return queue_.stop(
            layout_.schema.find_block(*value.type, Schema::Use::draw_argument).error());
      }
      if (!take_value(block, value_for(block, value), arguments, changed)) return false;
    }
    const std::uint64_t last_call = std::exchange(blocks_[block].argument_call, call_);
    if (last_call == call_) [[unlikely]] {
      return queue_.stop(fail(ErrorCode::ambiguous, "one ", call_noun(), " gave block '",
                              layout_.name_of(block), "' two values"));
    }
    const Dirty target = plan_->resource_targets[layout_.schema.blocks()[block].resource];
    if (target == 0) continue;
    const bool was_argument = last_call == previous && argument_count_ != 0;
    if (changed || !was_argument) cursor_.dirty |= target;
    repeated += was_argument ? 1 : 0;
    targets |= target;
    ++count;
  }
  if (repeated != argument_count_) cursor_.dirty |= argument_targets_;
  argument_targets_ = targets;
  argument_count_ = count;
  cursor_.dirty = count != 0 ? cursor_.dirty | dirty::arguments : cursor_.dirty & ~dirty::arguments;
  return true;
}

bool DrawState::take_value(std::uint32_t block, const BlockValue& value, Arguments& arguments,
                           bool& changed) {
  const std::uint32_t resource = layout_.schema.blocks()[block].resource;
  BlockState& state = blocks_[block];
  if (plan_->resource_targets[resource] != 0) {
    // A row or a stored value has left its place, but these bytes are not its own.
    const bool was_placed = std::exchange(state.field, nullptr) != nullptr;
    if (was_placed) state.argument.place = {};
    const bool is_packed = pack(block, state.argument, value, changed);
    changed |= was_placed;
    if (plan_->blocks[block].is_pooled) ++arguments.fields;
    return is_packed;
  }
  if (plan_->use.reads[resource]) {
    state.field = value.data;
    ++arguments.fields;
  }
  return true;
}

bool DrawState::take_row(const TableRow& row, Arguments& arguments, std::uint32_t& block,
                         bool& changed) {
  const TableState& table = *row.table;
  const auto target = table.target_in(layout_);
  if (!target) return queue_.stop(target.error());
  block = target->block;
  const Schema::Block& declared = layout_.schema.blocks()[block];
  if (!plan_->use.reads[declared.resource]) return true;
  if (!table.is_current(row.handle))
    return queue_.stop(table.rows.check_unchanged(row.handle).error());

  const bool falls_back = layout_.falls_back(block, plan_->use.merging);
  const bool is_lengthened =
      plan_->record.is_long && plan_->resource_targets[declared.resource] == 0;
  if (!target->in_place || falls_back || is_lengthened) {
    if (!table.written_on_gpu.load(std::memory_order_relaxed)) {
      const std::byte* value = table.rows.value(row.handle.index);
      if (declared.members && !same_type(table.type(), *declared.type)) {
        std::byte* const grown = unpack(block, nullptr);
        convert(*declared.type, grown, table.type(), value);
        value = grown;
      }
      return take_value(block, {value}, arguments, changed);
    }
    return queue_.stop(
        fail(ErrorCode::unsupported, "the GPU may have written table '", table.rows.name(),
             "', but here block '", declared.name, "' (on the ",
             falls_back ? "fallback of the " : "", to_string(layout_.routes[block].route), " route",
             is_lengthened ? ", beside a runtime array or the instance index" : "",
             ") takes its rows from the CPU; force the dynamic route, or declare the "
             "storage block readonly, or give buffer() HostUse::only_reads"));
  }
  if (plan_->resource_targets[declared.resource] == 0) {
    arguments.row = &row;
    return true;
  }
  const Placement place = table.window_of(row.handle.index, 1, context_.frame).place;
  changed = take_placed(block, {place.page, place.offset, layout_.blocks[block].size});
  return true;
}

bool DrawState::take_placed(std::uint32_t block, const Placement& place) {
  BlockState& state = blocks_[block];
  const Placement before = std::exchange(state.argument.place, place);
  state.field = place.page;
  return before.page != place.page ||
         (before.offset != place.offset && !plan_->blocks[block].is_pooled);
}

bool DrawState::take_stored(const detail::StoredValue& stored, Arguments& arguments,
                            std::uint32_t& block, bool& changed) {
  if (stored.frame != cursor_.frame) {
    return queue_.stop(
        {ErrorCode::stale_handle,
         stored.frame == 0
             ? "a FrameValue is empty: it was never stored, or its index is past the end"
             : "a FrameValue is of another frame, or of one that was abandoned"});
  }
  const StoredPlace& place = *stored.place;
  block = place.block;
  const bool is_own = place.layout == &layout_;
  if (!is_own && (!layout_.is_open || place.layout->family != layout_.family)) {
    return queue_.stop(fail(ErrorCode::invalid_argument, "the value of block '",
                            place.layout->name_of(block),
                            "' was stored for another family than that "
                            "of the program in use, or on the other side of a reload"));
  }
  const Schema::Block& declared = layout_.schema.blocks()[block];
  if (!plan_->use.reads[declared.resource]) return true;
  if (declared.copy.has_runtime_array()) return take_stored_array(place, arguments, changed);

  const bool is_record = plan_->resource_targets[declared.resource] == 0;
  // Records that lie in place can be put into another order only through links.
  const bool suits = !is_record || !plan_->is_instanced ||
                     (!plan_->record.is_long && (plan_->is_linked || !queue_.sorts()));
  if (!is_own || place.window.page == nullptr || !suits ||
      layout_.falls_back(block, plan_->use.merging)) {
    assert(place.has_copies);
    cursor_.stored_copied = &place;
    return take_value(block, {reinterpret_cast<const void*>(stored.copy)}, arguments, changed);
  }
  if (is_record) {
    arguments.stored = &stored;
  } else {
    changed =
        take_placed(block, {place.window.page, stored.index * place.stride, place.window.size});
  }
  return true;
}

}  // namespace ferry
