// The part of DrawState that takes members and bytes, and that reads back what was given.
#include <ferry/layout/dump.hpp>

#include "layout/conversion.hpp"
#include "message.hpp"
#include "record/draw_state.hpp"

namespace ferry {

const PackedValue* DrawState::standing_value(std::uint32_t block) const {
  const MaterialVersion* material = cursor_.material.version;
  if (material != nullptr && material->values[block] && given_in_[block] != cursor_.material_epoch)
    return &material->values[block]->packed;
  return given_in_[block] >= first_epoch_ ? &blocks_[block].standing : nullptr;
}

/// `value` as the block's type, in its scratch area; the defaults if `value` is null.
std::byte* DrawState::unpack(std::uint32_t block, const PackedValue* value) {
  const Schema::Block& declared = layout_.schema.blocks()[block];
  std::vector<std::byte>& host = blocks_[block].host;
  host.resize(declared.type->size);
  declared.start(host.data());
  if (value != nullptr) declared.copy.unpack(value->bytes, host.data());
  return host.data();
}

bool DrawState::set_member(const Address& where, const Value& value) {
  const auto found = layout_.schema.find_member(where);
  if (layout_.is_open && (!found || found->member.leaves_out(value)) &&
      layout_.family->is_outgrown(layout_))
    return false;
  if (!found) return queue_.stop(found.error());
  const std::uint32_t block = found->block;
  if (found->member.is_whole()) {
    BlockValue whole;
    return find_whole_value(*found, value, standing_value(block), whole) && set_block(block, whole);
  }
  if (layout_.schema.blocks()[block].copy.has_runtime_array())
    return queue_.stop(layout_.schema.find_fixed_member(where).error());
  std::byte* const host = unpack(block, standing_value(block));
  if (auto written = found->member.write(host, value); !written)
    return queue_.stop(written.error());
  return set_block(block, {host});
}

bool DrawState::find_value(const Bytes& bytes, std::uint32_t& block, BlockValue& value) {
  const Address where(bytes.block);
  const auto found = layout_.schema.find_member(where);
  if (!found) return queue_.stop(found.error());
  if (!found->member.is_whole()) {
    return queue_.stop(fail(ErrorCode::invalid_argument, "a ", call_noun(),
                            " takes whole blocks, and '", where.name,
                            "' is a member; give that to set()"));
  }
  block = found->block;
  return find_whole_value(*found, {&host_type<std::span<const std::byte>>, &bytes.bytes}, nullptr,
                          value);
}

/// `rest` has the members that were added since the id of `given` was found.
bool DrawState::find_whole_value(const Schema::BlockMember& found, const Value& given,
                                 const PackedValue* rest, BlockValue& value) {
  const Schema::Block& declared = layout_.schema.blocks()[found.block];
  const HostType& type = *declared.type;
  const FixedValue fixed(given);
  const bool is_own = is_bytes(fixed.type) && found.member.takes_own_bytes();
  if (declared.copy.has_runtime_array()) {
    const bool can_follow = is_built(type) || type.kind == HostType::Kind::sequence;
    const auto items =
        is_own && can_follow ? declared.copy.items_in({fixed.data, fixed.type.size}) : std::nullopt;
    value = {fixed.data, items.value_or(Items{})};
    return items ||
           queue_.stop(fail(ErrorCode::type_mismatch, "'", declared.name, "' takes ",
                            can_follow ? "bytes that end with a whole element of its runtime array"
                                       : text("only its ", to_string(type)),
                            ", but was given ", to_string(fixed.type)));
  }
  value = {fixed.data};
  if (is_own && fixed.type.size - type.size < 16) return true;
  std::byte* const host = unpack(found.block, rest);
  value = {host};
  const auto written = found.member.write(host, given);
  return written || queue_.stop(written.error());
}

Result<void> DrawState::read(const Address& where, const Value& value) {
  const auto found = layout_.schema.find_fixed_member(where);
  if (!found) return found.error();
  const PackedValue* standing = standing_value(found->block);
  if (standing == nullptr)
    return fail(ErrorCode::missing_value, "set() has given '", where.name, "' no value");
  return found->member.read(unpack(found->block, standing), value);
}

Result<std::string> DrawState::dump(const Address& block) const {
  const Schema& schema = layout_.schema;
  const auto id = schema.find_block(block);
  if (!id) return id.error();
  const Resource& resource = schema.resource_of(schema.blocks()[*id]);
  const PackedValue* value = standing_value(*id);
  if (value == nullptr)
    return fail(ErrorCode::missing_value, "set() has given ", to_string(resource), " no value");
  return ferry::dump(*resource.block, {value->bytes, value->size});
}

void DrawState::give_defaults() {
  for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
    const std::vector<std::byte>& defaults = layout_.schema.blocks()[block].defaults;
    if (!defaults.empty()) set_block(block, {defaults.data()});
  }
  for (const BoundObject& object : layout_.defaults) {
    if (layout_.objects[object.resource].first != no_id)
      give(object.resource, object.element, object.descriptor);
  }
}

// What came before the material must not override it, and what came after it must.
void DrawState::take_over(std::span<const DrawState* const> others) {
  const DrawState& last = *others.back();
  const std::uint64_t materials = last.material_epoch_ - last.epoch_base_;
  if (materials != cursor_.material_epoch - epoch_base_) {
    for (const DrawState* other : others) take_over(*other, materials, false);
    set(last.standing_material_);
    epoch_base_ = cursor_.material_epoch - materials;
  }
  for (const DrawState* other : others) take_over(*other, materials, true);
  tables_ = last.tables_;
  for (BoundTable& bound : tables_) bound.revision.reset();
  cursor_.dirty |= dirty::tables;
}

void DrawState::take_over(const DrawState& other, std::uint64_t materials, bool overriding) {
  const std::uint64_t last_epoch = other.epoch_base_ + materials;
  for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
    const std::uint64_t given_in = other.given_in_[block];
    if (given_in < other.first_epoch_ || (given_in == last_epoch) != overriding) continue;
    const Schema::Block& from = other.layout_.schema.blocks()[block];
    const Schema::Block& to = layout_.schema.blocks()[block];
    const HeldValue& held = other.blocks_[block].standing;
    if (!to.copy.has_runtime_array()) {
      std::byte* const host = unpack(block, standing_value(block));
      std::vector<std::byte>& older = other.blocks_[block].host;
      older.resize(from.type->size);
      from.copy.unpack(held.bytes, older.data());
      convert(*to.type, host, *from.type, older.data());
      set_block(block, {host});
    } else if (same_layout(from.block, to.block) &&
               other.layout_.blocks[block].alignment == layout_.blocks[block].alignment &&
               other.layout_.blocks[block].is_pooled == layout_.blocks[block].is_pooled) {
      HeldValue& own = blocks_[block].standing;
      std::byte* const field = own.field;
      own = held;
      own.field = field;
      if (!own.array.empty()) own.bytes = own.array.data();
      if (field != nullptr) detail::copy_vectors(field, held.field, layout_.blocks[block].size);
      given_in_[block] = cursor_.material_epoch;
    } else {
      given_in_[block] = 0;
    }
  }
  for (std::uint32_t resource = 0; resource < layout_.objects.size(); ++resource) {
    const ObjectLayout& home = other.layout_.objects[resource];
    for (std::uint32_t element = 0; element < home.count; ++element) {
      const ObjectState& object = other.objects_[home.first + element];
      if (object.given_in != 0 && (object.given_in == last_epoch) == overriding)
        give(resource, element, *object.descriptor);
    }
  }
}

}  // namespace ferry
