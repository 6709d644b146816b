// Gives values to shaders and draws, on any graphics API.
#pragma once

#include <ferry/detail/draw_cursor.hpp>
#include <ferry/layout/packing_rules.hpp>
#include <ferry/mesh.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/record/frame_value.hpp>
#include <ferry/resources/draw_list.hpp>
#include <ferry/resources/layout.hpp>
#include <ferry/resources/material.hpp>
#include <ferry/resources/table.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>

namespace ferry {

class Recording;

/// The calls that a Recorder and a Batch share. vk::Commands and webgpu::Commands add use(), which
/// names the program and comes first, and the calls that take their API's objects.
///
/// None of them returns an error; the first is kept for Recorder::finish(). A draw reads the values
/// given for it, or does not happen. One that lacks a value or an object (missing_value), or whose
/// material is empty, is skipped and counted, and later draws go on. Nothing is recorded after any
/// other error. Values are copied before a call returns. The other errors are:
/// - not_found, ambiguous: an Address or a value's type singles out no block or resource;
/// - type_mismatch: a value or an object is not of the kind that its block or resource takes;
/// - stale_handle, upload_pending: a draw reads a row that was erased or changed since its upload,
///   or another frame's FrameValue;
/// - invalid_argument, limit_exceeded: a null handle; an offset, size or element out of range; or a
///   runtime array whose length the device can't express;
/// - wrong_order: a value came before use(), or the frame was already reported finished;
/// - over_budget, driver_failure: there is no memory to be had.
class AnyCommands {
 public:
  /// Gives a value, for all later draws, to the one block that was declared with type T. Giving the
  /// value that it already has does not break a batch. A block that a shader may write starts from
  /// the value again in each draw and dispatch.
  ///
  /// A Material gives all that it has, in place of the previous material. What a later set() or
  /// bind() gives overrides that part of it.
  template <class T>
  FERRY_DETAIL_INLINE void set(const T& value) {
    detail::DrawCursor& cursor = *cursor_;
    if constexpr (is_material<T>) {
      const detail::MaterialRef& material = value.ref_;
      if (!cursor.selects(material.index)) return set_material(material);
      cursor.material.version = material.version;
      cursor.material.index = material.index;
      cursor.material.group.id = 0;
      cursor.standing_row = material.index.row;
      cursor.dirty &= ~detail::dirty::standing_material;
      ++cursor.material_epoch;
    } else {
      if constexpr (is_plain<T>) {
        const detail::BlockField& field = cursor.field_for<T>();
        if (field.set_type == id_of(host_type<T>) && cursor.set(field, value)) return;
      } else if constexpr (detail::is_sequence<T>) {
        using Sequence = detail::Canonical<T>;
        const detail::BlockField& field = cursor.field_for<Sequence>();
        if (field.set_type == id_of(host_type<Sequence>) &&
            replace_array(field, {value.data(), value.size()}, false))
          return;
      }
      set_value(nullptr, erase(detail::canonical(value)));
    }
  }

  /// The same for the block at `block`, or for one member as Material::set() takes it. The other
  /// members keep what set() last gave, directly or in a material, or else start at their defaults.
  template <class T>
  FERRY_DETAIL_INLINE void set(const Address& block, const T& value) {
    if constexpr (is_plain<T>) {
      const detail::BlockField& field = cursor_->field_for<T>();
      if (field.type == id_of(host_type<T>) && field.name == detail::NameKey(block.name) &&
          cursor_->set(field, value))
        return;
    } else if constexpr (detail::is_sequence<T>) {
      using Sequence = detail::Canonical<T>;
      const detail::BlockField& field = cursor_->field_for<Sequence>();
      if (field.type == id_of(host_type<Sequence>) && field.name == detail::NameKey(block.name) &&
          replace_array(field, {value.data(), value.size()}, false))
        return;
    }
    const Address copy = detail::copy_of(block);
    set_value(&copy, erase(detail::canonical(value)));
  }

  void set(const Bytes& value) { set(value.block, value.bytes); }

  /// A row and a stored value are arguments of draw() alone.
  void set(const TableRow&) = delete;
  template <class T>
  void set(const FrameValue<T>&) = delete;

  /// Writes a value once, for all the draws of this frame that take the result in its place, as
  /// when shadow passes and a colour pass draw one object. It is for the block that draw() would
  /// give it to, in the layout in use. Finish this recorder before you submit any of those draws.
  /// Fails with unsupported for a runtime array that a shader may write. After an error the result
  /// is empty.
  template <class T>
  [[nodiscard]] FrameValue<detail::Canonical<T>> store(const T& value) {
    static_assert((is_plain<T> && !std::is_same_v<T, Bytes>) || detail::is_sequence<T>,
                  "ferry: only a value of a block's C++ type can be stored");
    return FrameValue<detail::Canonical<T>>(store_values(erase(detail::canonical(value)), 1));
  }

  /// The same for each value in a std::span, a std::vector or an array, at the speed of a copy.
  /// Fails with unsupported for more than one with a runtime array.
  template <class Each>
  [[nodiscard]] FrameValues<detail::ElementOf<Each>> store_each(const Each& each) {
    return {store_values({&host_type<detail::ElementOf<Each>>, std::data(each)}, std::size(each)),
            std::size(each)};
  }

  /// Names the layout that the next values are for, before any of its programs is in use. A draw
  /// then needs use() with a program and its pipeline. Given a program, it names that one's layout.
  void use(const AnyLayout& layout);

  /// Records the draws that a batch has held back, so that none is reordered across this call. Call
  /// it before you record any command of your own inside a batch.
  void flush();

  /// Binds a table to a storage block that is one runtime array, laid out as the table's rows are.
  /// On Vulkan, if a shader writes to it, the barrier before the next read is yours to record.
  void bind(Address where, const AnyRows& table);
  /// Binds the draws of a list, for a shader to read; see GpuDrawList. Fails with unsupported if
  /// the list is of Order::any.
  void bind(Address where, const DrawList& list);

  /// Draws one instance of `mesh`. Each of `values` holds for this draw alone, and is one of:
  /// - a value, for the block declared with its type (of several, the one that changes most often);
  /// - Bytes, for the block of their ParameterId;
  /// - a table's row, for the block that the table was made for;
  /// - a FrameValue, for the block that it was stored for;
  /// - a Material, in place of the one that set() gave. Values and rows override its own.
  ///
  /// All else has what set() and bind() gave it. It serves DrawnBy::host programs too.
  template <class... Values>
  FERRY_DETAIL_INLINE void draw(const Mesh& mesh, const Values&... values) {
    draw_packed(detail::PackedMesh(mesh), detail::canonical(values)...);
  }

  /// The same for `mesh.instanced(count, first)`. All instances read the same values, and the
  /// shader sees the instance index and the base instance of that draw, even where it merges. On
  /// WebGPU it must ask `ferry_instance(draw)`. A count of 0 draws nothing.
  template <class... Values>
  void draw(const InstancedMesh& mesh, const Values&... values) {
    draw_instances(mesh, detail::canonical(values)...);
  }

  /// The same as `draw(mesh, value, values...)` for each value in `each`, which is a std::span, a
  /// std::vector or an array. In a batch on the batch route, it is little more than one copy.
  template <class Each, class... Values>
  void draw_each(const Mesh& mesh, const Each& each, const Values&... values) {
    using T = detail::ElementOf<Each>;
    static_assert(!detail::is_sequence<T>, "ferry: give runtime arrays to draw(), one at a time");
    for (std::span<const T> rest(each); !rest.empty();) {
      draw(mesh, rest.front(), values...);
      rest = rest.subspan(1);
      if constexpr (is_plain<T> && !std::is_same_v<T, Bytes>) {
        rest = rest.subspan(repeat_draw(&host_type<T>, rest.data(), rest.size()));
      }
    }
  }

  template <class T, class... Values>
  void draw_each(const Mesh& mesh, const FrameValues<T>& each, const Values&... values) {
    for (std::size_t i = 0; i < each.size(); ++i) draw(mesh, each[i], values...);
  }

  /// The same as `draw(mesh, table[row], material)` for each draw of `list`, and they merge outside
  /// a batch too. Fails with upload_pending if the list or any row changed since upload().
  ///
  /// If the draws have pipelines and geometry of their own, it binds those, and they read what you
  /// gave after use() of their layout or of any of its programs. Afterwards those values still
  /// hold, and the layout in use is the same, but no pipeline is: call use() and bind your buffers
  /// again before your next draw.
  void draw(const DrawList& list);
  /// Draws what dispatch_into() last wrote. Fails with upload_pending if the list changed or a
  /// frame was abandoned since. RecordCounts has its calls as draws, since only the GPU knows more.
  void draw(const GpuDrawList& list);

  AnyCommands(const AnyCommands&) = delete;
  AnyCommands& operator=(const AnyCommands&) = delete;

 protected:
  AnyCommands() = default;
  ~AnyCommands() = default;

  template <class T>
  static detail::Value erase(const T& value) {
    if constexpr (is_material<T>) {
      return {&host_type<AnyMaterial>, static_cast<const AnyMaterial*>(&value)};
    } else if constexpr (detail::is_frame_value<T>) {
      return {&host_type<detail::StoredValue>, &value.stored_};
    } else {
      return {&host_type<T>, &value};
    }
  }

  /// Binds all that a dispatch or the host's own draw reads, and records the dispatch if `groups`
  /// is not null. Returns false after an error.
  template <detail::Call Kind, class... Values>
  FERRY_DETAIL_INLINE bool bind_for(const Groups* groups, const Values&... values) {
    if (write_record<Kind>(values...)) [[likely]] {
      return bind_written<heeded_by<Values...>(Kind)>(groups, material_among(values...));
    }
    return bind_values(groups, std::array<detail::Value, sizeof...(Values)>{erase(values)...});
  }

  /// Draws a list with the pipelines that `choose` gives for the handles of its own.
  void draw_chosen(const DrawList& list,
                   const std::function<AnyDrawPipeline(std::uint64_t)>& choose);
  void dispatch_values(GpuDrawList& list, const Address& block, const Groups& groups,
                       std::span<const detail::Value> values);

  void attach(Recording* recording);
  /// A batch is open either for the scope of a Batch, or from one call to another.
  void begin_batch(bool is_scoped, Order order);
  void end_batch(bool is_scoped);

  /// Null once the recorder has finished, or if it could not start.
  Recording* recording_ = nullptr;

 private:
  friend struct detail::Access;

  template <class T>
  static constexpr bool is_material = std::derived_from<T, AnyMaterial>;
  /// Whether T is a value that a record might hold.
  template <class T>
  static constexpr bool is_plain = !is_material<T> && !std::is_same_v<T, TableRow> &&
                                   !detail::is_frame_value<T> && !detail::is_sequence<T>;
  /// Whether T is smaller than its std140 block. Only the shader can tell, so this merely chooses
  /// which kind of draw is inlined.
  template <class T>
  static constexpr bool looks_repacked = requires {
    requires is_plain<T>;
    typename std::enable_if_t<(footprint(host_type<T>, Packing::std140).size >
                               detail::round_up(sizeof(T), 16))>;
  };
  template <class T, class... Values>
  static constexpr int count_of = (0 + ... + (std::is_same_v<T, Values> ? 1 : 0));

  /// Whether a draw's values are one that needs no repacking, and perhaps a material.
  template <bool IsVerbatim, class... Values>
  static constexpr bool is_sole = IsVerbatim && (0 + ... + (is_material<Values> ? 0 : 1)) == 1 &&
                                  sizeof...(Values) <= 2 &&
                                  (is_plain<Values> || ...) && count_of<Bytes, Values...> == 0;

  template <class... Values>
  static constexpr detail::Dirty heeded_by(detail::Call call) {
    return detail::dirty::heeded_by(call, (is_plain<Values> || ...), (is_material<Values> || ...));
  }

  /// Whether a call's values are the whole record, or none of it, besides at most one material.
  /// With `IsVerbatim` none may need repacking. `Arrays` of them may be sequences.
  template <bool IsVerbatim, std::uint32_t Arrays = 0, class... Values>
  [[nodiscard]] FERRY_DETAIL_INLINE bool fills_record(const Values&... values) const {
    if constexpr (is_sole<IsVerbatim, Values...>)
      return ((is_material<Values> || is_sole_type<Values>()) && ...);
    [[maybe_unused]] constexpr std::uint32_t fields = (Arrays + ... + (is_plain<Values> ? 1U : 0U));
    constexpr std::uint32_t materials = (0U + ... + (is_material<Values> ? 1U : 0U));
    return materials <= 1 && fields + materials == sizeof...(Values) &&
           ((count_of<Values, Values...> == 1) && ...) &&
           (is_field<IsVerbatim>(*cursor_, fields, values) && ...);
  }

  /// As is_field(), for a record of 1 block.
  template <class T>
  [[nodiscard]] FERRY_DETAIL_INLINE bool is_sole_type() const {
    if constexpr (is_plain<T>) return cursor_->sole_type == id_of(host_type<T>) + 1;
    return false;
  }

  /// The call's own material, or else the one that set() gave.
  template <class... Values>
  [[nodiscard]] FERRY_DETAIL_INLINE const detail::MaterialRef& material_among(
      const Values&... values) const {
    const detail::MaterialRef* material = &cursor_->material;
    (note_material(material, values), ...);
    return *material;
  }

  /// Whether a call's values are the next record, for which it makes room. If not, draw_values() or
  /// bind_values() must take them.
  template <detail::Call Kind, class... Values>
  FERRY_DETAIL_INLINE bool has_room_for(const Values&... values) {
    const detail::DrawCursor& cursor = *cursor_;
    return fills_record<false>(values...) &&
           (cursor.record != cursor.record_end || make_room(Kind));
  }

  /// The same, and it puts them there. The record stays free until the call takes it.
  template <detail::Call Kind, class... Values>
  FERRY_DETAIL_INLINE bool write_record(const Values&... values) {
    if (!has_room_for<Kind>(values...)) return false;
    write_fields(values...);
    return true;
  }

  template <bool IsVerbatim, class T>
  FERRY_DETAIL_INLINE static bool is_field([[maybe_unused]] const detail::DrawCursor& cursor,
                                           [[maybe_unused]] std::uint32_t fields,
                                           [[maybe_unused]] const T& value) {
    [[maybe_unused]] constexpr auto type =
        IsVerbatim ? &detail::BlockField::verbatim_type : &detail::BlockField::argument_type;
    if constexpr (std::is_same_v<T, Bytes>) {
      // Beside another value, they might be for the same block.
      const detail::Resolved& id = value.block.resolved();
      const detail::BlockField& field = cursor.field_for(id);
      return fields == 1 && field.*type == id.whole_type + 1 && field.key == id.block_key &&
             value.bytes.size() - id.size < 16;
    } else if constexpr (is_plain<T> || detail::is_sequence<T>) {
      return cursor.field_for<T>().*type == id_of(host_type<T>) + fields;
    } else {
      return true;
    }
  }

  template <class T>
  FERRY_DETAIL_INLINE static void note_material(
      [[maybe_unused]] const detail::MaterialRef*& material, [[maybe_unused]] const T& value) {
    if constexpr (is_material<T>) material = &value.ref_;
  }

  template <class... Values>
  FERRY_DETAIL_INLINE void write_fields(const Values&... values) const {
    [[maybe_unused]] const detail::DrawCursor& cursor = *cursor_;
    [[maybe_unused]] std::byte* const record = cursor.next_record();
    (write_field<false, false>(cursor, record, values), ...);
  }

  /// `IsVerbatim` says that the value needs no repacking, and `IsSole` that `record` is its field.
  template <bool IsVerbatim, bool IsSole, class T>
  FERRY_DETAIL_INLINE static void write_field([[maybe_unused]] const detail::DrawCursor& cursor,
                                              [[maybe_unused]] std::byte* record,
                                              [[maybe_unused]] const T& value) {
    if constexpr (is_plain<T>) {
      const detail::BlockField& field = field_of(cursor, value);
      std::byte* const block = IsSole ? record : record + field.offset;
      detail::DrawCursor::write(IsVerbatim ? nullptr : field.repack, block, value);
    }
  }

  /// Draws with values that are the next record. Only a draw that merges, with nothing dirty, is
  /// inlined to its end.
  template <bool IsVerbatim, class... Values>
  FERRY_DETAIL_INLINE void draw_record(detail::PackedMesh mesh, const Values&... values) {
    detail::DrawCursor& cursor = *cursor_;
    constexpr bool sole = is_sole<IsVerbatim, Values...>;
    constexpr detail::Dirty heeded = heeded_by<Values...>(detail::Call::draw);
    std::byte* const record = sole ? cursor.next_sole_field() : cursor.next_record();
    std::uint64_t row = 0;
    if (!cursor.is_bound(heeded | detail::dirty::unmerged, material_among(values...), row))
        [[unlikely]] {
      (write_field<IsVerbatim, sole>(cursor, record, values), ...);
      return draw_written<heeded>(mesh.range, mesh.base, material_among(values...));
    }
    // The copy comes last. It may alias anything, so after it the cursor would be loaded again.
    cursor.enqueue(mesh, detail::dirty::has_material(heeded)
                             ? cursor.take_record(row)
                             : cursor.take_record(cursor.standing_row));
    detail::prefetch_room(record, (0 + ... + (is_plain<Values> ? sizeof(Values) : 0)));
    if constexpr (!(is_plain<Values> || ...)) cursor.write_standing(record);
    (write_field<IsVerbatim, sole>(cursor, record, values), ...);
  }

  /// Takes a draw whose values are its record, if there is room for that. For any other draw, it
  /// does nothing and returns false. With `IsVerbatim` it leaves those that need repacking too, and
  /// so makes no call before its last step.
  template <bool IsVerbatim, class... Values>
  FERRY_DETAIL_INLINE bool try_draw(detail::PackedMesh mesh, const Values&... values) {
    const detail::DrawCursor& cursor = *cursor_;
    if (!fills_record<IsVerbatim>(values...) || cursor.record == cursor.record_end) [[unlikely]] {
      return false;
    }
    draw_record<IsVerbatim>(mesh, values...);
    return true;
  }

  /// A draw takes the first of these ways that can serve it:
  /// 1. try_draw() finds room, and draw_record() holds the draw back. Both are inlined.
  /// 2. If the draw does not merge, or needs a bind, draw_record() passes it to draw_written().
  /// 3. If there is no room for the record, draw_otherwise() makes some, and then does the same.
  /// 4. draw_values() takes values that are not the record.
  template <class... Values>
  FERRY_DETAIL_INLINE void draw_packed(detail::PackedMesh mesh, const Values&... values) {
    if constexpr ((0 + ... + (detail::is_frame_value<Values> ? 1 : 0)) == 1) {
      draw_stored(mesh, values...);
    } else if constexpr ((0 + ... + (detail::is_sequence<Values> ? 1 : 0)) == 1) {
      draw_with_array(mesh, values...);
    } else if (!try_draw<!(looks_repacked<Values> || ...)>(mesh, values...)) [[unlikely]] {
      draw_otherwise(mesh.range, mesh.base, values...);
    }
  }

  /// Takes a draw with one sequence. If the draw before had one too, the pool is bound already.
  template <class... Values>
  FERRY_DETAIL_INLINE void draw_with_array(detail::PackedMesh mesh, const Values&... values) {
    detail::DrawCursor& cursor = *cursor_;
    constexpr detail::Dirty heeded =
        detail::dirty::heeded_by(detail::Call::draw, true, (is_material<Values> || ...)) &
        ~detail::dirty::arguments;
    std::uint64_t row = 0;
    if (!fills_record<false, 1>(values...) || cursor.record == cursor.record_end ||
        !cursor.is_bound(heeded | detail::dirty::unmerged, material_among(values...), row) ||
        !(pools(values) && ...)) [[unlikely]] {
      return draw_otherwise(mesh.range, mesh.base, values...);
    }
    write_fields(values...);
    cursor.enqueue(mesh, cursor.take_record(row));
  }

  template <class T>
  FERRY_DETAIL_INLINE bool pools([[maybe_unused]] const T& value) {
    if constexpr (detail::is_sequence<T>) {
      return replace_array(cursor_->field_for<T>(), {value.data(), value.size()}, true);
    } else {
      return true;
    }
  }

  /// Takes a draw with one FrameValue. If its record is in place, that is just a link.
  template <class... Values>
  FERRY_DETAIL_INLINE void draw_stored(detail::PackedMesh mesh, const Values&... values) {
    detail::DrawCursor& cursor = *cursor_;
    detail::StoredValue stored;
    (note_stored(stored, values), ...);
    constexpr std::size_t materials = (0U + ... + (is_material<Values> ? 1U : 0U));
    if constexpr (materials <= 1 && materials + 1 == sizeof...(Values)) {
      if (stored.place == cursor.stored_in_place && stored.frame == cursor.frame) [[likely]] {
        constexpr detail::Dirty heeded = detail::dirty::heeded_in_place(materials != 0);
        const detail::MaterialRef& material = material_among(values...);
        if (std::uint64_t row = 0;
            cursor.can_link() && cursor.is_bound(heeded | detail::dirty::unmerged, material, row))
            [[likely]] {
          return cursor.enqueue(mesh, cursor.link(stored.index, row));
        }
        if (draw_in_place(mesh, stored.index, heeded, material)) return;
      }
    }
    if (stored.place == cursor.stored_copied && stored.frame == cursor.frame)
      return draw_packed(mesh, copy_in(values)...);
    draw_otherwise(mesh.range, mesh.base, rebuilt(values)...);
  }

  template <class T>
  FERRY_DETAIL_INLINE static void note_stored([[maybe_unused]] detail::StoredValue& stored,
                                              [[maybe_unused]] const T& value) {
    if constexpr (detail::is_frame_value<T>) stored = value.stored_;
  }

  // NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the results end with the call.
  /// These leave all but a FrameValue as it is. The second lets the original stay in registers.
  template <class T>
  FERRY_DETAIL_INLINE static const T& copy_in(const FrameValue<T>& value) {
    return *reinterpret_cast<const T*>(value.stored_.copy);
  }
  template <class T>
  FERRY_DETAIL_INLINE static const T& copy_in(const T& value) {
    return value;
  }
  template <class T>
  FERRY_DETAIL_INLINE static std::conditional_t<detail::is_frame_value<T>, T, const T&> rebuilt(
      const T& value) {
    return value;
  }
  // NOLINTEND(bugprone-return-const-ref-from-parameter)

  template <class... Values>
  void draw_instances(const InstancedMesh& mesh, const Values&... values) {
    if (mesh.instances - 1 >= std::min(cursor_->most_instances, UINT32_MAX - mesh.first_instance) ||
        !write_record<detail::Call::draw>(values...))
      return draw_values(mesh, std::array<detail::Value, sizeof...(Values)>{erase(values)...});
    draw_written(mesh, heeded_by<Values...>(detail::Call::draw), material_among(values...));
  }

  template <class T>
  FERRY_DETAIL_INLINE static const detail::BlockField& field_of(const detail::DrawCursor& cursor,
                                                                [[maybe_unused]] const T& value) {
    if constexpr (std::is_same_v<T, Bytes>) {
      return cursor.field_for(value.block.resolved());
    } else {
      return cursor.field_for<T>();
    }
  }

  /// It takes a PackedMesh in parts, which GCC would otherwise join on the stack.
  template <class... Values>
  FERRY_DETAIL_NOINLINE void draw_otherwise(std::uint64_t range, std::uint64_t base,
                                            const Values&... values) {
    const detail::PackedMesh mesh(range, base);
    if (has_room_for<detail::Call::draw>(values...)) return draw_record<false>(mesh, values...);
    draw_values(mesh, std::array<detail::Value, sizeof...(Values)>{erase(values)...});
  }

  void set_material(const detail::MaterialRef& material);
  void set_value(const Address* block, detail::Value value);
  /// Pools a sequence in the page of the one that set(), or the last call, gave that block. An
  /// argument's span goes into the next record. Returns false, having done nothing, if it can't.
  bool replace_array(const detail::BlockField& field, Items items, bool is_argument);
  /// Gives the cursor room for a record. Returns false if it can't, or if that call is refused.
  bool make_room(detail::Call kind);
  /// These end a call whose values, if it has any besides a material, are in the next record. They
  /// first do the work for the dirty bits that it heeds. The library has the templates for each
  /// result of heeded_by().
  template <detail::Dirty Heeded>
  void draw_written(std::uint64_t range, std::uint64_t base, const detail::MaterialRef& material);
  template <detail::Dirty Heeded>
  bool bind_written(const Groups* groups, const detail::MaterialRef& material);
  void draw_written(const InstancedMesh& mesh, detail::Dirty heeded,
                    const detail::MaterialRef& material);
  /// Draws one of the records that are in place. Returns false, having drawn nothing, if that
  /// takes draw_values().
  bool draw_in_place(detail::PackedMesh mesh, std::uint32_t index, detail::Dirty heeded,
                     const detail::MaterialRef& material);
  detail::StoredValue store_values(detail::Value first, std::size_t count);
  /// These take any arguments.
  void draw_values(const InstancedMesh& mesh, std::span<const detail::Value> values);
  void draw_values(detail::PackedMesh mesh, std::span<const detail::Value> values);
  bool bind_values(const Groups* groups, std::span<const detail::Value> values);
  /// Repeats the draw just made for some of `count` more values, and returns for how many.
  std::size_t repeat_draw(const HostType* type, const void* values, std::size_t count);

  detail::DrawCursor* cursor_ = const_cast<detail::DrawCursor*>(&detail::closed_cursor);
};

}  // namespace ferry
