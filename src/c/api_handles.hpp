// The handles of one graphics API. `Side` names that API's C++ types: Context, Layout, Program,
// Material, Table, Frame, Recorder and DrawPipeline. It also has `api`, `name`,
// `statistics(context)` and `geometry_of(given)`.
#pragma once

#include "c/arguments.hpp"
#include "c/list_edits.hpp"
#include "message.hpp"
#include "resources/access.hpp"

namespace ferry::c {

template <class Side>
struct FrameOf final : FerryFrame {
  explicit FrameOf(typename Side::Frame begun) : FerryFrame(Side::api), frame(std::move(begun)) {}

  [[nodiscard]] const AnyFrame& any() const override { return frame; }

  typename Side::Frame frame;
};

template <class Side>
struct ContextOf final : FerryContext {
  explicit ContextOf(typename Side::Context adopted)
      : FerryContext(Side::api), context(std::move(adopted)) {}

  [[nodiscard]] FerryFrame* begin_frame(FrameNumber number,
                                        FrameNumber last_finished) const override {
    return new FrameOf<Side>(context.begin_frame(number, last_finished));
  }
  [[nodiscard]] FerryStatistics statistics() const override { return Side::statistics(context); }

  typename Side::Context context;
};

template <class Side>
struct TableOf final : FerryTable {
  explicit TableOf(const typename Side::Table& made) : FerryTable(Side::api, made), table(made) {}

  /// It shares its rows with FerryTable::rows.
  typename Side::Table table;
};

template <class Side>
struct LayoutOf final : FerryLayout {
  LayoutOf(typename Side::Context owner, typename Side::Layout made)
      : FerryLayout(Side::api), context(std::move(owner)), layout(std::move(made)) {}

  [[nodiscard]] const AnyLayout& any() const override { return layout; }

  [[nodiscard]] Result<FerryMaterial*> create_material() const override {
    auto made = context.material(layout, {});
    if (!made) return made.error();
    return new FerryMaterial{*std::move(made), Side::api};
  }

  [[nodiscard]] Result<FerryTable*> create_table(const Address& block) const override {
    const auto made = context.table(layout, block);
    if (!made) return made.error();
    return new TableOf<Side>(*made);
  }

  [[nodiscard]] Result<DrawList> create_list(const AnyRows& table, Order order) const override {
    return context.draw_list(layout, table, order);
  }

  typename Side::Context context;
  typename Side::Layout layout;
};

template <class Side>
struct ProgramOf final : FerryProgram {
  ProgramOf(const typename Side::Context& context, const typename Side::Program& made)
      : FerryProgram(Side::api), program(made), own_layout(context, made) {}

  [[nodiscard]] const FerryLayout& layout() const override { return own_layout; }

  typename Side::Program program;
  LayoutOf<Side> own_layout;
};

/// Each API adds the dynamic state, which the two spell differently.
template <class Side>
struct RecorderOf : FerryRecorder {
  explicit RecorderOf(typename Side::Recorder started)
      : FerryRecorder(Side::api), pass(std::move(started)) {
    attach(detail::Access::recording(pass));
  }

  void stencil_reference(std::uint32_t reference) final { pass.stencil_reference(reference); }

  Result<void> finish() final {
    const auto finished = pass.finish();
    attach(nullptr);

    return finished ? Result<void>() : finished.error();
  }
  [[nodiscard]] RecordCounts counts() const final { return pass.counts(); }

  typename Side::Recorder pass;
};

/// The calls that each API's file is written with.
template <class Side>
struct Handles {
  /// Null if `handle` is null, or is the other API's.
  template <template <class> class Own, class Handle>
  static auto* as(Handle* handle) {
    using Derived = std::conditional_t<std::is_const_v<Handle>, const Own<Side>, Own<Side>>;
    return handle != nullptr && handle->api == Side::api ? static_cast<Derived*>(handle) : nullptr;
  }

  static Error lacks_own(const char* call, const char* what) {
    return lacks(call, text(Side::name, " ", what));
  }
  static std::nullptr_t no_own(const char* call, const char* what, FerryError* error) {
    report(lacks_own(call, what), error);
    return nullptr;
  }

  /// The API's recorder. It is null if there is none, and a recorder of the other API then stops.
  static typename Side::Recorder* pass_of(FerryRecorder* recorder, const char* call) {
    if (auto* own = as<RecorderOf>(recorder)) [[likely]] {
      return &own->pass;
    }
    if (recorder != nullptr) stop(*recorder, call, "recorder");
    return nullptr;
  }
  FERRY_DETAIL_NOINLINE static void stop(const FerryRecorder& recorder, const char* call,
                                         const char* what) {
    recorder.stop(lacks_own(call, what));
  }

  /// A new `Handle` from `arguments` and the value of `made`, or else null.
  template <class Handle, class T, class... Arguments>
  static Handle* wrap(const Result<T>& made, FerryError* error, const Arguments&... arguments) {
    return report(made, error) ? nullptr : new Handle(arguments..., *made);
  }

  template <class Recorder, class Commands>
  static FerryRecorder* record(const char* call, const FerryFrame* frame, Commands commands,
                               FerryError* error) {
    const auto* own = as<FrameOf>(frame);
    if (own == nullptr) return no_own(call, "frame", error);
    auto pass = own->frame.record(commands);
    if (detail::Access::recording(pass) != nullptr) return new Recorder(std::move(pass));
    report(pass.finish(), error);
    return nullptr;
  }

  /// Calls `bind(material, address)` with the API's own Material.
  template <class Bind>
  static Result<void> bind_in(const char* call, FerryMaterial* material, FerryAddress where,
                              const void* object, Bind bind) {
    if (material == nullptr || material->api != Side::api) return lacks_own(call, "material");
    if (object == nullptr) return lacks(call, "object");
    if (is_null(where)) return lacks(call, "path and no id");
    typename Side::Material own;
    std::swap<AnyMaterial>(own, material->material);
    Result<void> bound = bind(own, address_of(where));
    std::swap<AnyMaterial>(own, material->material);
    return bound;
  }

  /// The same with the API's own Recorder.
  template <class Bind>
  static void bind_in(const char* call, FerryRecorder* recorder, FerryAddress where,
                      const void* object, Bind bind) {
    auto* const pass = pass_of(recorder, call);
    if (pass == nullptr) return;
    if (object == nullptr) return recorder->stop(lacks(call, "object"));
    if (is_null(where)) return recorder->stop(lacks(call, "path and no id"));
    bind(*pass, address_of(where));
  }

  template <class Pipeline>
  static void use(const char* call, FerryRecorder* recorder, const FerryProgram* program,
                  Pipeline pipeline) {
    auto* const pass = pass_of(recorder, call);
    if (pass == nullptr) return;
    const auto* own = as<ProgramOf>(program);
    if (own == nullptr) return stop(*recorder, call, "program");
    pass->use(own->program, pipeline);
  }

  /// These two give the C API's pipeline or geometry of a list as the core takes it.
  template <class Pipeline>
  requires requires { &Pipeline::program; }
  static Result<typename Side::DrawPipeline> state_of(const char* call, const Pipeline* given) {
    if (given == nullptr) return lacks(call, "pipeline");
    const auto* own = as<ProgramOf>(given->program);
    if (own == nullptr) return lacks_own(call, "program");
    return typename Side::DrawPipeline(own->program, given->pipeline);
  }
  template <class Geometry>
  static Result<AnyDrawGeometry> state_of(const char* call,
                                          const Geometry* given) requires requires {
    given->vertex_buffers;
  }
  {
    if (given == nullptr) return lacks(call, "geometry");
    if (given->vertex_buffers == nullptr && given->vertex_buffer_count != 0)
      return null_array("vertex_buffers", given->vertex_buffer_count);
    return AnyDrawGeometry(Side::geometry_of(*given));
  }

  /// Returns `edit(list, first, second)` with the state_of() of both.
  template <class Value, class Edit>
  static Result<Value> edit_list(const char* call, FerryList* list, const auto* first,
                                 const auto* second, Edit edit) {
    if (list == nullptr || list->api != Side::api) return lacks_own(call, "list");
    const auto one = state_of(call, first);
    if (!one) return one.error();
    const auto other = state_of(call, second);
    if (!other) return other.error();
    return edit(list->list, *one, *other);
  }

  static Result<DrawHandle> insert(const char* call, FerryList* list, const auto* pipeline,
                                   const auto* geometry, FerryMesh mesh,
                                   const FerryMaterial* material, FerryRow row) {
    return edit_list<DrawHandle>(
        call, list, pipeline, geometry, [&](DrawList& own, const auto&... state) {
          return own.insert(state..., mesh_of(mesh), row_of(row), material_or_none(material));
        });
  }
  static Result<void> set(const char* call, FerryList* list, FerryListDraw draw,
                          const auto* pipeline, const auto* geometry, FerryMesh mesh,
                          const FerryMaterial* material, FerryRow row) {
    return edit_list<void>(call, list, pipeline, geometry,
                           [&](DrawList& own, const auto&... state) {
                             return own.set({row_of(draw.place)}, state..., mesh_of(mesh),
                                            row_of(row), material_or_none(material));
                           });
  }
  static Result<std::uint32_t> replace(const char* call, FerryList* list, const auto* before,
                                       const auto* after) {
    return edit_list<std::uint32_t>(
        call, list, before, after,
        [](DrawList& own, const auto&... both) { return own.replace(both...); });
  }

  template <class Pipeline, class Chosen>
  static void draw_with(const char* call, FerryRecorder* recorder, const FerryList* list,
                        void (*choose)(void*, Pipeline, Chosen*), void* user) {
    auto* const pass = pass_of(recorder, call);
    if (pass == nullptr) return;
    if (list == nullptr) return stop(*recorder, call, "list");
    if (choose == nullptr) return recorder->stop(lacks(call, "function"));
    pass->draw(list->list, [&](Pipeline own) -> typename Side::DrawPipeline {
      Chosen chosen{};
      choose(user, own, &chosen);
      if (chosen.program == nullptr && chosen.pipeline == Pipeline{}) return {};
      auto other = state_of(call, &chosen);
      if (other) return *std::move(other);
      recorder->stop(other.error());
      return {};
    });
  }
};

}  // namespace ferry::c
