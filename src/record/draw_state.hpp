#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "record/draw_queue.hpp"
#include "record/frame_materials.hpp"
#include "record/record_stream.hpp"
#include "resources/material.hpp"
#include "resources/table.hpp"

namespace ferry {

/// What the draw states of one FrameContext share.
struct DrawContext {
  detail::DrawCursor& cursor;
  DrawQueue& queue;
  RecordStream& stream;
  PageAllocator& pages;
  /// For all but records and links.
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
  /// Lets go of the host's objects and tables.
  void end();
  /// Puts its part into the cursor, for draws of `plan`. Nothing is then known to be bound, unless
  /// `keeps_bindings`.
  void select(const ProgramPlan& plan, bool keeps_bindings);
  /// Takes its part back from the cursor.
  void deselect();
  Result<void> publish() { return frame_rows_ ? frame_rows_->publish() : Result<void>(); }
  void rewind(Tick now, Tick cutoff) override;

  /// These take something for all later draws.
  bool set(const Address* block, const Value& value);
  bool set(const MaterialVersion* material);
  bool bind(const Address& where, const ErasedObject& object, std::uint32_t element);
  bool bind(const Address& where, const std::shared_ptr<TableState>& table);
  bool bind(std::uint32_t resource, const Placement& place);

  /// What set() gave a block, itself or in a material.
  [[nodiscard]] Result<std::string> dump(const Address& block) const;

  /// The arguments of one call, besides the values that it copies.
  struct Arguments {
    bool has_material = false;
    const MaterialVersion* material = nullptr;
    /// How many of the record's blocks they give.
    std::uint32_t fields = 0;
    /// If the record is a table's row that the shader reads where it lies.
    const TableRow* row = nullptr;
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
  /// After apply(), puts the call's record together at the cursor. `is_standing` then says whether
  /// it is just what set() gave.
  bool write_record(const Arguments& arguments, bool& is_standing);
  /// Binds a record that no instance index selects, at `offset` in its page.
  bool bind_record(std::uint32_t offset) {
    const RecordFormat& format = plan_->record;
    if (format.binding != RecordFormat::Binding::dynamic_offset || record_group_->handle == 0)
      return bind_record_otherwise(offset);
    std::vector<std::uint32_t>& offsets = record_group_->contents.offsets;
    offsets[format.place.dynamic_offset] = offset;
    queue_.bind_group(format.group->number, record_group_->handle, offsets.data(),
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
    /// Its `bytes`, if it has a runtime array that a shader may write. Other runtime arrays may be
    /// large, and go straight to their page.
    std::vector<std::byte> array = {};
  };

  struct BlockState {
    HeldValue standing;
    HeldValue argument;
    /// The last call that gave it an argument, and for a block of the record that argument itself.
    std::uint64_t argument_call = 0;
    const void* field = nullptr;
  };

  struct ObjectState {
    /// The material epoch in which it was given; 0 if it was not.
    std::uint64_t given_in = 0;
    ErasedObject given = {};
    Descriptor descriptor = {};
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
    std::unique_ptr<GroupAllocator> allocator = {};
  };

  /// What the commands have at one number: one of the two, or something unknown.
  struct BoundGroup {
    const GroupState* composed = nullptr;
    const MaterialGroup* own = nullptr;
  };

  // These are in draw_state.cpp.
  bool pack(std::uint32_t block, HeldValue& held, const Value& value, bool& changed);
  bool pack_array(std::uint32_t block, HeldValue& held, const Value& value);
  void note_override(Dirty target);
  void give_object(std::uint32_t resource, std::uint32_t element, const ErasedObject& given,
                   const Descriptor& descriptor);
  void drop_table(std::uint32_t resource);
  bool take_value(std::uint32_t block, const Value& value, Arguments& arguments, bool& changed);
  bool take_row(const TableRow& row, Arguments& arguments, std::uint32_t& block, bool& changed);
  void drop_arguments();

  // These are in draw_state_apply.cpp.
  bool change_material(const MaterialVersion* material, Dirty overridden);
  [[nodiscard]] const PackedValue* value_of(std::uint32_t block) const;
  [[nodiscard]] const Descriptor* object_of(std::uint32_t resource, std::uint32_t element) const;
  bool stop_for_value(std::uint32_t block);
  bool stop_for_object(std::uint32_t resource, std::uint32_t element);
  bool refresh_tables();
  bool apply_row();
  bool compose_row();
  void show_rows(const MaterialBuffer& buffer);
  bool apply_push();
  bool compose(const GroupUse& use);
  bool put(GroupState& state, const GroupBinding& binding, bool& moved);
  bool put_block(GroupState& state, const GroupBinding& binding, bool& moved);
  bool bind_composed(GroupState& state, const GroupLayout& group, bool may_repeat);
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
  const MaterialBuffer* bound_rows_ = nullptr;
  bool are_textures_bound_ = false;
  /// What the push constants hold; empty if that is unknown.
  std::vector<std::byte> pushed_;
  std::uint64_t pushes_ = 0;

  bool is_begun_ = false;
  /// The cursor's, while another layout is selected.
  detail::MaterialRef standing_material_;
  std::uint64_t material_epoch_ = 0;
  /// What was given in an earlier epoch was given to an earlier recorder.
  std::uint64_t first_epoch_ = 0;

  /// The record that set() gave, the other blocks' values, and room to pack one of them.
  std::vector<std::byte> storage_;
  std::byte* scratch_ = nullptr;
  std::vector<BlockState> blocks_;
  std::vector<std::uint64_t> given_in_;
  std::vector<ObjectState> objects_;
  /// The ids of those that were given.
  std::vector<std::uint32_t> given_objects_;
  std::vector<BoundTable> tables_;
  std::vector<GroupState> groups_;
  std::optional<FrameMaterials> frame_rows_;
};

}  // namespace ferry
