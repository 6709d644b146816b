// ferry's rows on any API: a scene says what is drawn, and a style says how the host calls ferry.
#pragma once

#include <ferry/layout/describe.hpp>
#include <ferry/mesh.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/record/frame.hpp>

#include <string>
#include <type_traits>
#include <vector>

#include "bench/frame.hpp"
#include "bench/styles.hpp"
#include "host/exits.hpp"
#include "host/failure.hpp"

namespace ferry::tool::bench {

FERRY_FIELDS(Camera, view_projection);
FERRY_FIELDS(Lighting, view_projection, positions, colors);
FERRY_FIELDS(Object, model, color);
FERRY_FIELDS(LooseObject, model, tint, glow, grade, gain, lit);
FERRY_FIELDS(PackedObject, model, tint, glow, grade, gain, lit, spare);
FERRY_FIELDS(Job, model, color, index);
FERRY_FIELDS(Paint, base, emissive, specular, sheen, uv_transform, roughness, metallic, occlusion,
             texture_share);
FERRY_FIELDS(Surface<4>, layers);
FERRY_FIELDS(Surface<8>, layers);
FERRY_FIELDS(Surface<12>, layers);
FERRY_FIELDS(Surface<16>, layers);

/// The default budget is a guard against runaway hosts, which millions of objects would trip.
inline constexpr std::uint64_t memory_budget = std::uint64_t{16} << 30;

inline ferry::Mesh range_of(const Mesh& mesh) {
  return ferry::Mesh::indexed(mesh.index_count, mesh.first_index, mesh.vertex_offset);
}

/// What distinguishes one of ferry's rows from the others of its workload.
struct FerryRowSpec {
  Style style = Style::arguments;
  /// See StyleSpec::stored. It is for Kind::lit.
  bool stored = false;
  Route object = Route::automatic;
  Route material = Route::automatic;
  Form form = Form::object;
  /// Withholds descriptor indexing on Vulkan, and vertex storage buffers on WebGPU.
  bool lesser_device = false;

  [[nodiscard]] DrawnBy drawn_by() const {
    return style == Style::host_draws ? DrawnBy::host : DrawnBy::ferry;
  }

  /// Throws Unavailable, which leaves the row out, if ferry's planner refused a named route.
  template <class Programs>
  [[nodiscard]] Programs family_or_throw(Result<Programs> family) const {
    if (!family && family.error().code == ErrorCode::route_unavailable &&
        object != Route::automatic) {
      throw Unavailable(family.error().message);
    }
    return host::value_or_throw(std::move(family));
  }

  /// The routes of all blocks but the first, which is the per-frame one. Empty if they were named.
  template <class Program>
  [[nodiscard]] std::string chosen_route(const Program& program) const {
    std::string routes;
    if (object != Route::automatic) return routes;
    for (const auto& block : program.routes().subspan(1)) {
      routes.append(routes.empty() ? "" : "+").append(to_string(block.route));
    }
    return routes;
  }
};

/// What a host knows of its scene when it is compiled. `SourceType` is a SharedMaterial or void.
template <class ObjectType, class SourceType = void, bool Switches = false, bool Skinned = false>
struct SceneTypes {
  using Object = ObjectType;
  using Source = SourceType;
  static constexpr bool switches = Switches;
  static constexpr bool skinned = Skinned;
  static constexpr bool has_materials = !std::is_void_v<Source>;
  static constexpr bool lit = std::is_same_v<Source, LitMaterial>;

  static std::vector<BlockDeclaration> blocks(const FerryRowSpec& spec) {
    std::vector blocks{lit ? per_frame<Lighting>("lighting") : per_frame<Camera>("camera"),
                       per_draw<Object>("object", spec.object)};
    if constexpr (skinned) blocks.push_back(per_draw<Joints>("joints"));
    if constexpr (has_materials) {
      blocks.push_back(
          per_material<typename Source::Block>(lit ? "paint" : "surface", spec.material));
    }
    return blocks;
  }
};

/// Calls `visit` with the SceneTypes of a workload whose objects are an Object.
template <class Visit>
auto visit_scene(const Workload& workload, Visit visit) {
  if (workload.kind == Kind::lit) return visit(SceneTypes<Object, LitMaterial>{});
  if (workload.kind == Kind::skinned) return visit(SceneTypes<Object, void, false, true>{});
  if (workload.switches()) return visit(SceneTypes<Object, TexturedMaterial, true>{});
  if (workload.kind == Kind::textured) return visit(SceneTypes<Object, TexturedMaterial>{});
  return visit(SceneTypes<Object>{});
}

/// The same for a row that may take its objects in another form.
template <class Visit>
auto visit_scene(const Workload& workload, Form form, Visit visit) {
  if (form == Form::loose) return visit(SceneTypes<LooseObject>{});
  if (form == Form::packed) return visit(SceneTypes<PackedObject>{});
  return visit_scene(workload, visit);
}

/// One scene's loop, in every style. `Api` names the types Program, Material, Pipeline, Texture and
/// VertexBuffer.
template <class Api, class Scene>
class FerryLoop {
 public:
  /// The row fills these in, each in the workload's order, and then calls load(). If there are
  /// shadow passes, their program and pipeline come last.
  std::vector<typename Api::Program> programs;
  std::vector<typename Api::Pipeline> pipelines;
  std::vector<typename Api::Texture> textures;
  std::vector<typename Api::VertexBuffer> vertex_buffers;

  template <class Context>
  void load(const Context& context, const Workload& workload, const FerryRowSpec& spec) {
    style_ = spec.style;
    stores_ = spec.stored;
    if constexpr (Scene::has_materials) {
      const auto sources = workload.library.as<typename Scene::Source>();
      sources_ = sources.data();
      if (style_ == Style::by_name) return;
      for (const auto& source : sources) {
        materials_.push_back(host::value_or_throw(make_material(context, source)));
      }
    }
  }

  /// Comes once a frame, before any pass.
  void prepare(const AnyFrame& begun, const FrameData& frame) {
    if (stores_) stored_ = host::value_or_throw(begun.store_each(programs.front(), frame.objects));
  }

  /// Names the program that the frame's pass starts with.
  template <class Recorder>
  void begin(Recorder& pass, const FrameData& frame) const {
    const std::size_t first = frame.depth_only() ? pipelines.size() - 1 : 0;
    pass.use(programs[first], pipelines[first]);
  }

  /// It follows begin(). `host_draw(mesh)` records a draw command of the API.
  template <class Recorder, class HostDraw>
  void record(Recorder& pass, const FrameData& frame, HostDraw host_draw) const {
    if constexpr (Scene::lit) {
      pass.set(*frame.lighting);
      if (stores_ && frame.depth_only())
        return BareLoop().draw_stored(style_, pass, frame, stored_);
      if (stores_) return draw_stored(style_, pass, frame, stored_);
      if (frame.depth_only()) return BareLoop().draw_all(style_, pass, frame, host_draw);
    } else {
      pass.set(frame.camera);
    }
    draw_all(style_, pass, frame, host_draw);
  }

 private:
  /// A shadow pass has the loop of a scene without materials.
  using BareLoop = FerryLoop<Api, SceneTypes<Object>>;
  template <class, class>
  friend class FerryLoop;

  static Order order_of(Style style) {
    return style == Style::any_order ? Order::any : Order::as_given;
  }
  static const auto* objects_of(const FrameData& frame) {
    return frame.as<typename Scene::Object>().data();
  }

  template <class Recorder>
  void draw_stored(Style style, Recorder& pass, const FrameData& frame,
                   const FrameValues<Object>& objects) const {
    pass.batch(order_of(style), [&](auto& batch) { by_arguments(batch, frame, objects); });
  }

  template <class Recorder, class HostDraw>
  void draw_all(Style style, Recorder& pass, const FrameData& frame, HostDraw host_draw) const {
    switch (style) {
      case Style::arguments:
      case Style::any_order:
        return pass.batch(order_of(style),
                          [&](auto& batch) { by_arguments(batch, frame, objects_of(frame)); });
      case Style::set:
        return pass.batch([&](auto& batch) { by_set(batch, frame); });
      case Style::by_name:
        return pass.batch([&](auto& batch) { by_name(batch, frame); });
      case Style::unbatched:
        return by_arguments(pass, frame, objects_of(frame));
      case Style::host_draws:
        return by_host(pass, frame, host_draw);
      case Style::span:
        return pass.batch([&](auto& batch) {
          batch.draw_each(range_of(frame.mesh(0)), frame.as<typename Scene::Object>());
        });
    }
  }

  template <class Context, class Source>
  [[nodiscard]] auto make_material(const Context& context, const Source& source) const {
    const auto& albedo = textures[source.textures[0]];
    if constexpr (Scene::lit) {
      return context.material(programs.front(),
                              {{"albedo", albedo}, {"glow", textures[source.textures[1]]}},
                              source.block);
    } else {
      return context.material(programs.front(), {{"albedo", albedo}}, source.block);
    }
  }

  /// Calls `draw(mesh, object, more...)` for each object, where `more` is its element of
  /// `materials`, its joints, or nothing. The frame comes by value, so that the loop need not
  /// reload it after each call. Each style's loop is a function of its own, as in a host that has
  /// only one.
  template <class Commands, class Objects, class Material, class Draw>
  [[gnu::noinline]] void for_each_object(Commands& pass, FrameData frame, Objects objects,
                                         const Material* materials, Draw draw) const {
    walk<Scene::switches>(
        frame, [&](std::uint32_t pipeline) { pass.use(programs[pipeline], pipelines[pipeline]); },
        [&](std::uint32_t buffer) { pass.vertex_buffer(0, vertex_buffers[buffer]); },
        [&](std::uint32_t index) {
          if constexpr (Scene::has_materials) {
            draw(frame.mesh(index), objects[index], materials[frame.material_of[index]]);
          } else if constexpr (Scene::skinned) {
            draw(frame.mesh(index), objects[index], frame.joints_of(index));
          } else {
            draw(frame.mesh(index), objects[index]);
          }
        });
  }

  template <class Commands, class Objects>
  void by_arguments(Commands& pass, const FrameData& frame, const Objects& objects) const {
    for_each_object(pass, frame, objects, materials_.data(),
                    [&pass](const Mesh& mesh, const auto& object, const auto&... more) {
                      pass.draw(range_of(mesh), more..., object);
                    });
  }

  template <class Commands>
  void by_set(Commands& pass, const FrameData& frame) const {
    for_each_object(pass, frame, objects_of(frame), materials_.data(),
                    [&pass](const Mesh& mesh, const auto& object, const auto&... more) {
                      (pass.set(more), ...);
                      pass.set(object);
                      pass.draw(range_of(mesh));
                    });
  }

  template <class Commands>
  void by_name(Commands& pass, const FrameData& frame) const {
    const auto give = [&pass, all = textures.data()](const auto& source) {
      if constexpr (Scene::skinned) {
        pass.set("joints", source);
      } else if constexpr (Scene::lit) {
        pass.set("paint", source.block);
        pass.bind("glow", all[source.textures[1]]);
      } else {
        pass.set("surface", source.block);
      }
      if constexpr (Scene::has_materials) pass.bind("albedo", all[source.textures[0]]);
    };
    for_each_object(pass, frame, objects_of(frame), sources_,
                    [&](const Mesh& mesh, const auto& object, const auto&... source) {
                      (give(source), ...);
                      pass.set("object", object);
                      pass.draw(range_of(mesh));
                    });
  }

  template <class Recorder, class HostDraw>
  void by_host(Recorder& pass, const FrameData& frame, HostDraw host_draw) const {
    for_each_object(pass, frame, objects_of(frame), materials_.data(),
                    [&](const Mesh& mesh, const auto& object, const auto&... more) {
                      if (pass.prepare(more..., object)) host_draw(mesh);
                    });
  }

  Style style_ = Style::arguments;
  bool stores_ = false;
  /// The current frame's objects, if the style stores them.
  FrameValues<Object> stored_;
  const typename Scene::Source* sources_ = nullptr;
  /// Empty in the style that gives everything by name.
  std::vector<typename Api::Material> materials_;
};

/// The loop of Kind::dispatches. `pass` uses a program with a per-draw Job, and `results` is the
/// API's Buffer. `after()` follows each dispatch.
template <class Recorder, class Buffer, class After>
void dispatch_jobs(Recorder& pass, const Buffer& results, std::span<const Job> jobs, After after) {
  pass.bind("results", results);
  for (const Job& job : jobs) {
    pass.dispatch({1}, job);
    after();
  }
}

}  // namespace ferry::tool::bench
