#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "record/array_stream.hpp"
#include "record/draw_queue.hpp"
#include "record/frame_materials.hpp"
#include "record/record_stream.hpp"
#include "record/stored_values.hpp"
#include "resources/material.hpp"
#include "resources/table.hpp"

namespace ferry {

/// What the draw states of one FrameContext share.
struct DrawContext {
  detail::DrawCursor& cursor;
  DrawQueue& queue;
  RecordStream& stream;
  ArrayStream& arrays;
  PageAllocator& pages;
  /// For all that those two streams do not take.
  LinearAllocator& shared;
  FrameNumber frame = 0;
};

/// What a recorder was given for one layout, and what of that is bound. The calls that give store a
/// value and set a dirty bit; apply() does the work for the dirty bits alone.
///
/// A FrameContext keeps it from recorder to recorder, so that those of one frame share its groups.
/// A call that returns false has given its error to the queue.
class DrawState final : public FrameResource {
 public:
  using Value = detail::Value;

  DrawState(const FamilyLayout& layout, DrawContext& context);
  ~DrawState() override { assert(!is_begun_); }

  [[nodiscard]] const FamilyLayout& layout() const { return layout_; }

  /// Empties it for a new recorder. Returns false, and does nothing, before end().
  bool begin();
  /// Sends the textures of its rows, and lets go of the host's objects and tables.
  void end();
  /// Puts its part into the cursor, for draws of `plan`. Nothing is then known to be bound, unless
  /// `keeps_bindings`.
  void select(const ProgramPlan& plan, bool keeps_bindings);
  /// Takes its part back from the cursor.
  void deselect();

  void rewind(Tick now, Tick cutoff) override;

  /// These take something for all later draws. The first returns false with no error if only a
  /// later layout of an open family has all the members.
  bool set(const Address* block, const Value& value);
  bool set(const detail::MaterialRef& material);
  bool bind(const Address& where, const ErasedObject& object, std::uint32_t element);
  bool bind(const Address& where, const std::shared_ptr<TableState>& table);
  bool bind(std::uint32_t resource, const Placement& place);

  /// As AnyCommands' call of this name, for a block that the program in use pools.
  bool replace_array(std::uint32_t block, Items items, bool is_argument);

  /// The first element of a resource that takes objects, under one of its short names.
  struct NamedObject {
    detail::NameKey name = {};
    ResourceKind kind = {};
    std::uint32_t resource = 0;
    std::uint32_t id = 0;
  };

  /// Null unless that name has had an object from this recorder, and no material could have one for
  /// it. So a back end can then replace() it, and exchange any reference in retained().
  [[nodiscard]] FERRY_DETAIL_INLINE const NamedObject* find_object(std::uint64_t first,
                                                                   std::uint64_t last,
                                                                   std::size_t size,
                                                                   std::size_t hash) const {
    const NamedObject& named = named_objects_[hash % named_objects_.size()];
    const bool is_it =
        named.name.first == first && named.name.last == last && named.name.size == size;
    return is_it && cursor_.material.version == nullptr && objects_[named.id].given_in != 0
               ? &named
               : nullptr;
  }

  [[nodiscard]] ErasedObject& retained(const NamedObject& named) {
    return objects_[named.id].given;
  }

  FERRY_DETAIL_INLINE void replace(const NamedObject& named, const Descriptor& descriptor) {
    ObjectState& object = objects_[named.id];
    const Dirty target = plan_->resource_targets[named.resource];
    object.given_in = cursor_.material_epoch;
    if (object.descriptor->replace(descriptor)) cursor_.dirty |= target;
  }

  /// These two give what set() gave, itself or in a material.
  [[nodiscard]] Result<std::string> dump(const Address& block) const;
  Result<void> read(const Address& where, const Value& value);

  /// Gives the layout's defaults, as a recorder's first calls.
  void give_defaults();

  /// Takes all that was given to `others`, which are for other layouts of the same open family and
  /// were selected since this one, in that order. Each may have members that the next lacks.
  void take_over(std::span<const DrawState* const> others);

  /// The arguments of one call, besides the values that it copies.
  struct Arguments {
    bool has_material = false;
    const MaterialVersion* material = nullptr;
    /// How many of the record's blocks they give.
    std::uint32_t fields = 0;
    /// Whether the call has put its record at the cursor itself.
    bool is_written = false;
    /// One of these is set if the shader reads the record where it lies.
    const TableRow* row = nullptr;
    const detail::StoredValue* stored = nullptr;

    [[nodiscard]] bool is_placed() const { return row != nullptr || stored != nullptr; }
  };

  /// Takes the arguments of the next call.
  bool take(std::span<const Value> values, Arguments& arguments);
  /// Says that the next call has none but its record and perhaps a material.
  void take_none() {
    if ((cursor_.dirty & dirty::arguments) != 0) drop_arguments();
    ++call_;
  }

  /// Binds all but the record, for a call with `material` or else with the standing one.
  bool apply(const MaterialVersion* material, bool is_argument);
  /// The same, if nothing else is dirty and `next` can take the place of the material that is
  /// bound. Otherwise it returns false, having done nothing. It does not follow `next.version`.
  /// If the program's records are bound one by one, bind_record() must come next.
  FERRY_DETAIL_INLINE bool exchange(const detail::MaterialRef& next, bool is_argument) {
    if (next.index.key - exchange_.first_key >= exchange_.key_count ||
        ((next.index.lacks & exchange_.row_reads) |
         ((next.group.lacks ^ exchange_.lacks) & exchange_.parts) |
         (next.group.id ^ exchange_.group)) != 0) [[unlikely]] {
      return false;
    }
    BoundGroup* const bound = exchange_.bound;
    const Handle handle = next.group.handle;
    const std::uint32_t offset = next.group.offset & exchange_.offset_mask;
    if (bound == nullptr || (bound->handle == handle && bound->offset == offset)) {
      note_exchanged(next, is_argument);
      return true;
    }
    // Two groups may hold the same textures, which only their contents can tell.
    if (next.group.hash == bound->hash && exchange_.compares_contents) return false;
    bound->owner = next.version;
    bound->handle = handle;
    bound->offset = offset;
    bound->hash = next.group.hash;
    note_exchanged(next, is_argument);
    if (exchange_.pairs_with_record && record_group_->handle != 0) {
      exchange_.is_due = true;
      cursor_.is_standing_bound = false;
      return true;
    }
    queue_.bind_group(exchange_.number, handle, &bound->offset, exchange_.dynamic_count,
                      *exchange_.run_ends);
    return true;
  }
  /// As apply(), for a call without arguments beside its record. Requires that only the row and
  /// groups are dirty, which means that the last apply() succeeded, and had no such arguments
  /// either. It returns false if a material stands, or the row must be put together, or on an
  /// error; apply() then does what is left, or the recorder has stopped.
  bool apply_given();
  /// After apply(), puts the call's record together at the cursor. `is_standing` then says whether
  /// it is just what set() gave.
  bool write_record(const Arguments& arguments, bool& is_standing);
  /// Binds a record that no instance index selects, at `offset` in its page.
  FERRY_DETAIL_INLINE bool bind_record(std::uint32_t offset) {
    if (exchange_.is_due) return bind_pair(offset);
    const RecordFormat& format = plan_->record;
    if (format.binding == RecordFormat::Binding::push_constants) {
      queue_.commands().push_constants({cursor_.next_record(), format.size});
      return true;
    }
    if (format.binding != RecordFormat::Binding::dynamic_offset || record_group_->handle == 0)
      return bind_record_otherwise(offset);
    SlabVector<std::uint32_t>& offsets = record_group_->contents.offsets;
    offsets[format.place.dynamic_offset] = offset;
    ++queue_.counts.set_binds;
    queue_.commands().bind_group(format.group->number, record_group_->handle, offsets.data(),
                                 format.group->dynamic_count);
    return true;
  }

  /// From the first of these to the second, up to `count` calls take no material's own row or
  /// group, so that those which read the same textures bind nothing more.
  bool begin_common_bindings(std::uint32_t count);
  void end_common_bindings();
  /// Rises with each command that binds or pushes.
  [[nodiscard]] std::uint64_t binds() const { return queue_.counts.set_binds + pushes_; }

 private:
  /// A value that the recorder packed.
  struct HeldValue : PackedValue {
    /// Its `bytes`, if it has a runtime array that a shader may write or that is to be compared
    /// with the next. Other runtime arrays go straight to their page, and this is then empty.
    std::vector<std::byte> array = {};
    /// What a record has of it, if it is pooled.
    std::byte* field = nullptr;
  };

  struct BlockState {
    HeldValue standing;
    HeldValue argument;
    /// The last call that gave it an argument, and for a block of the record that argument itself.
    std::uint64_t argument_call = 0;
    const void* field = nullptr;
    /// Room to put a value of its type together.
    mutable std::vector<std::byte> host = {};
  };

  /// A value of a block's type, with the elements of its runtime array.
  struct BlockValue {
    const void* data = nullptr;
    Items items = {};
  };

  struct ObjectState {
    /// The material epoch in which it was given; 0 if it was not.
    std::uint64_t given_in = 0;
    /// In `storage_`.
    Descriptor* descriptor = nullptr;
    /// What was retained, where the API counts references.
    ErasedObject given = {};
  };

  struct BoundTable {
    std::uint32_t resource;
    std::shared_ptr<const TableState> table;
    /// The table's when its descriptor was made; nothing if that is yet to be done.
    std::optional<std::uint64_t> revision = {};
  };

  struct GroupState {
    GroupContents contents;
    /// A group that holds `contents`, or 1 if they were pushed; 0 if neither is so yet.
    Handle handle = 0;
    /// Whether all of ferry's buffers in it point somewhere.
    bool is_filled = false;
    /// It is array_gaps once the recorder has an element past the first of one of the group's
    /// arrays, since that element must show through a material's gaps.
    std::uint32_t fills_gaps = 0;
    std::unique_ptr<GroupAllocator> allocator = {};
    /// The runs that ended as one material's own group took the place of another's.
    std::uint64_t run_ends = 0;
  };

  /// What the commands have at one number: a composed group, that of an owner, or something
  /// unknown.
  struct BoundGroup {
    const GroupState* composed = nullptr;
    const MaterialVersion* owner = nullptr;
    const GroupLayout* group = nullptr;
    Handle handle = 0;
    /// The first dynamic offset, and OwnGroup::hash.
    std::uint32_t offset = 0;
    std::uint32_t hash = 0;
  };

  /// The materials that can take the place of the bound one by binding their own group.
  struct Exchange {
    std::uint64_t first_key = 0;
    std::uint64_t key_count = 0;
    std::uint32_t row_reads = 0;
    /// The OwnGroup::id of that group.
    std::uint32_t group = 0;
    bool has_row = false;
    /// It is null, and the rest is not set, if the program does not read the group.
    BoundGroup* bound = nullptr;
    /// Of these parts of the group, a material must lack just those in `lacks`.
    std::uint32_t parts = 0;
    std::uint32_t lacks = 0;
    /// These two are the group's, and the third is its GroupState's.
    std::uint32_t number = 0;
    std::uint32_t dynamic_count = 0;
    std::uint64_t* run_ends = nullptr;
    /// It is 0 if the program does not read the block at the group's offset.
    std::uint32_t offset_mask = 0;
    bool compares_contents = false;
    /// Whether the command that binds the record can bind the group too, and which comes first.
    bool pairs_with_record = false;
    bool follows_record = false;
    /// Whether exchange() has left the group for that command.
    bool is_due = false;
  };

  FERRY_DETAIL_INLINE void note_applied(const MaterialVersion* material, bool is_argument) {
    cursor_.applied_argument = is_argument ? static_cast<const void*>(material) : this;
    cursor_.standing_row = is_argument ? cursor_.material.index.row : cursor_.applied_row;
    const bool serves = !is_argument || cursor_.selects(cursor_.material.index);
    cursor_.dirty =
        (cursor_.dirty & ~dirty::standing_material) | (serves ? 0 : dirty::standing_material);
  }
  FERRY_DETAIL_INLINE void note_exchanged(const detail::MaterialRef& next, bool is_argument) {
    given_material_ = material_ = next.version;
    if (exchange_.has_row) cursor_.applied_row = next.index.row;
    // From one argument to the next, nothing changes for the standing material.
    if (is_argument && !material_stands_) [[likely]] {
      cursor_.applied_argument = next.version;
      return;
    }
    material_stands_ = !is_argument;
    note_applied(next.version, is_argument);
  }
  FERRY_DETAIL_INLINE bool bind_pair(std::uint32_t record_offset) {
    exchange_.is_due = false;
    const BoundGroup& own = *exchange_.bound;
    const std::uint32_t count = exchange_.dynamic_count;
    ++queue_.counts.set_binds;
    if (exchange_.follows_record) {
      const std::array offsets{record_offset, own.offset};
      const std::array groups{record_group_->handle, own.handle};
      queue_.commands().bind_groups(exchange_.number - 1, groups, offsets.data(), 1 + count);
    } else {
      const std::array offsets{own.offset, record_offset};
      const std::array groups{own.handle, record_group_->handle};
      queue_.commands().bind_groups(exchange_.number, groups, &offsets[1 - count], count + 1);
    }
    return true;
  }
  [[nodiscard]] std::byte* standing() { return reinterpret_cast<std::byte*>(storage_.data()); }

  // These are in draw_state.cpp.
  [[nodiscard]] BlockValue value_for(std::uint32_t block, const Value& value) const;
  bool set_block(std::uint32_t id, const BlockValue& value);
  bool pack(std::uint32_t block, HeldValue& held, const BlockValue& value, bool& changed);
  void note_override(Dirty target);
  void give(std::uint32_t resource, std::uint32_t element, const Descriptor& descriptor);
  void retain(std::uint32_t id, const ErasedObject& given);
  void drop_table(std::uint32_t resource);
  bool take_value(std::uint32_t block, const BlockValue& value, Arguments& arguments,
                  bool& changed);
  bool take_row(const TableRow& row, Arguments& arguments, std::uint32_t& block, bool& changed);
  bool take_stored(const detail::StoredValue& stored, Arguments& arguments, std::uint32_t& block,
                   bool& changed);
  /// Makes `place` the argument of a block that is bound, and returns whether that is a change.
  bool take_placed(std::uint32_t block, const Placement& place);
  void drop_arguments();
  void name_run_ends();

  // These are in draw_state_arrays.cpp.
  bool pack_array(std::uint32_t block, HeldValue& held, const BlockValue& value, bool& changed);
  /// Packs into `held.array`, and so finds out whether the value is the one that it had.
  bool hold_array(std::uint32_t block, HeldValue& held, const BlockValue& value, bool& changed);
  bool take_stored_array(const StoredPlace& place, Arguments& arguments, bool& changed);
  /// Gives back the memory of large arrays, if the frame that is over held none like them.
  void shrink_arrays();

  // These are in draw_state_members.cpp.
  [[nodiscard]] const PackedValue* standing_value(std::uint32_t block) const;
  std::byte* unpack(std::uint32_t block, const PackedValue* value);
  bool set_member(const Address& where, const Value& value);
  bool find_value(const Bytes& bytes, std::uint32_t& block, BlockValue& value);
  bool find_whole_value(const Schema::BlockMember& found, const Value& given,
                        const PackedValue* rest, BlockValue& value);
  void take_over(const DrawState& other, std::uint64_t materials, bool overriding);

  // These are in draw_state_apply.cpp.
  bool change_material(const MaterialVersion* material, Dirty overridden);
  [[nodiscard]] const PackedValue* value_of(std::uint32_t block) const;
  [[nodiscard]] const Descriptor* object_of(std::uint32_t resource, std::uint32_t element) const;
  [[nodiscard]] bool overrides_material(std::uint64_t given_in) const {
    return material_stands_ && given_in == cursor_.material_epoch;
  }
  /// The end of an error's message, where the host may think that it gave what is missing.
  [[nodiscard]] const char* why_missing() const;
  /// For messages: "draw", "dispatch" or "trace".
  [[nodiscard]] const char* call_noun() const;
  [[nodiscard]] std::string name_draw() const;
  bool skip_for_value(std::uint32_t block);
  bool skip_for_object(std::uint32_t resource, std::uint32_t element);
  bool refresh_tables();
  bool apply_row();
  bool compose_row();
  bool add_row(const Descriptor* contents);
  bool apply_groups();
  bool bind_dirty_groups();
  void plan_exchange();
  void show_rows(const Placement& rows, Handle textures);
  bool apply_push();
  bool compose(const GroupUse& use);
  bool put(GroupState& state, const GroupBinding& binding, bool& changed);
  bool put_array(GroupState& state, const GroupBinding& binding, bool& changed);
  bool put_block(GroupState& state, const GroupBinding& binding, bool& changed);
  /// Pushes or binds what `state` holds. With `Joins`, the bind may wait as in
  /// DrawQueue::join_bind().
  template <bool Joins>
  bool bind_composed(GroupState& state, const GroupLayout& group, bool may_repeat,
                     std::uint64_t& reason);
  /// Gives `state` a handle for its contents. `may_repeat` is as in GroupAllocator::find().
  bool find_composed(GroupState& state, const GroupLayout& group, bool may_repeat);
  bool bind_record_otherwise(std::uint32_t offset);

  const FamilyLayout& layout_;
  DrawContext& context_;
  detail::DrawCursor& cursor_;
  DrawQueue& queue_;
  const ProgramPlan* plan_ = nullptr;
  GroupState* record_group_ = nullptr;

  /// The material of the last apply(), as the host gave it and as this layout reads it.
  const MaterialVersion* given_material_ = nullptr;
  const MaterialVersion* material_ = nullptr;
  Dirty material_targets_ = 0;
  bool material_stands_ = true;
  /// The targets in which that apply() saw a part of the material overridden.
  Dirty applied_overrides_ = 0;
  /// Those in which set() or bind() overrode one, if `overrides_epoch_` is the present one.
  Dirty overrides_ = 0;
  std::uint64_t overrides_epoch_ = 0;
  /// The targets, and the number, of the blocks beside the record that hold a call's arguments.
  Dirty argument_targets_ = 0;
  std::uint32_t argument_count_ = 0;
  /// The targets for which a material's own row or group will not do at present.
  Dirty common_targets_ = 0;
  std::uint64_t call_ = 1;

  std::vector<BoundGroup> bound_;
  Exchange exchange_;
  /// The material table's buffer and array that are bound, and the size class of the materials'
  /// own.
  Placement bound_rows_;
  Handle bound_textures_ = 0;
  std::uint32_t bound_size_class_ = 0;
  /// Whether the material's own row serves the program, and whether set() and bind() gave all of
  /// one.
  bool has_own_row_ = false;
  bool is_row_given_ = false;

  /// What the push constants hold; empty if that is unknown.
  std::vector<std::byte> pushed_;
  std::uint64_t pushes_ = 0;

  bool is_begun_ = false;
  /// The cursor's, while another layout is selected.
  detail::MaterialRef standing_material_;
  std::uint64_t material_epoch_ = 0;
  /// What was given in an earlier epoch was given to an earlier recorder.
  std::uint64_t first_epoch_ = 0;
  /// The epoch less this is how many materials set() gave to all layouts of the family.
  std::uint64_t epoch_base_ = 0;

  /// It holds the standing values where ProgramLayout places them, then the arguments, the objects
  /// that are in no row, and the three scratch areas.
  std::vector<Descriptor> storage_;
  /// These are room to put a row together, to pack a value, and for a record that is to be pushed.
  Descriptor* row_scratch_ = nullptr;
  std::byte* scratch_ = nullptr;
  std::byte* record_scratch_ = nullptr;
  /// This is room to pack a runtime array.
  std::vector<std::byte> array_scratch_;
  /// The most bytes that hold_array() has taken at once in this frame.
  std::size_t longest_held_ = 0;
  std::vector<BlockState> blocks_;
  std::vector<std::uint64_t> given_in_;
  std::vector<ObjectState> objects_;
  /// Indexed by a name's hash. A name whose place is taken is simply left out.
  std::array<NamedObject, 64> named_objects_{};
  /// The ids of those that were given.
  std::vector<std::uint32_t> given_objects_;
  std::vector<BoundTable> tables_;
  std::vector<GroupState> groups_;
  /// For each resource, the runs that a change of it ended.
  std::vector<std::uint64_t> run_ends_;
  std::optional<FrameMaterials> frame_rows_;
};

}  // namespace ferry
