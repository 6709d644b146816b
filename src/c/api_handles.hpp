// The handles of one graphics API. `Side` names that API's C++ types: Context, Layout, Program,
// Material, Table, Frame and Recorder. It also has `api`, `name` and `statistics(context)`.
#pragma once

#include "c/arguments.hpp"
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
};

}  // namespace ferry::c
