#include "bench/vulkan/ferry_row.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "bench/vulkan/ferry_support.hpp"
#include "bench_shaders.hpp"

namespace ferry::tool::bench {

FERRY_FIELDS(LooseObject, model, tint, glow, grade, gain, lit);
FERRY_FIELDS(PackedObject, model, tint, glow, grade, gain, lit, spare);
FERRY_FIELDS(Lighting, view_projection, positions, colors);
FERRY_FIELDS(Paint, base, emissive, specular, sheen, uv_transform, roughness, metallic, occlusion,
             texture_share);

namespace {

using host::value_or_throw;

class ProgramRow : public Row {
 public:
  void prepare(const Frame& frame) override {
    frame_ = context_.begin_frame(frame.number, frame.number - frames_in_flight);
  }

  [[nodiscard]] Place place() const final { return place_of(context_, measured_route(program_)); }
  [[nodiscard]] std::optional<Held> held() const final { return held_by(context_); }

  [[nodiscard]] std::string chosen_route() const final {
    std::string routes;
    if (!automatic_) return routes;
    for (const BlockRoute& block : program_.routes().subspan(1)) {
      routes.append(routes.empty() ? "" : "+").append(to_string(block.route));
    }
    return routes;
  }

 protected:
  /// The per-frame block comes first in `blocks`.
  ProgramRow(const Rig& rig, const std::vector<ShaderCode>& stages,
             const std::vector<BlockDeclaration>& blocks)
      : automatic_(blocks.back().route == Route::automatic),
        context_(new_context(rig)),
        program_(value_or_throw(context_.program(DrawnBy::ferry, stages, blocks))),
        pipeline_(rig.make_pipeline(program_.layout(), program_.spirv(Stage::vertex),
                                    program_.spirv(Stage::fragment))) {}

  bool automatic_;
  vk::Context context_;
  vk::Program program_;
  gpu::Owned<VkPipeline> pipeline_;
  std::optional<vk::Frame> frame_;
};

template <class T>
class ObjectsRow final : public ProgramRow {
 public:
  Work record(Frame frame) override {
    auto pass = frame_->record(frame.cmd);
    pass.use(program_, pipeline_.get());
    if (calls_ == Calls::one) {
      pass.set(frame.camera);
      pass.batch([&](auto& batch) { batch.draw_each(range_of(frame.mesh(0)), frame.as<T>()); });
    } else {
      draw_objects<T>(pass, frame);
    }
    return finish(pass);
  }

  ObjectsRow(const Rig& rig, Route route, Form form, Calls calls,
             std::span<const std::uint32_t> shader)
      : ProgramRow(rig, {shader, bench_shaders::color_frag},
                   {per_frame<Camera>("camera"), per_draw<T>("object", route)}),
        form_(form),
        calls_(calls) {}

  [[nodiscard]] Form form() const override { return form_; }

 private:
  Form form_;
  Calls calls_;
};

std::vector<ShaderCode> lit_stages() { return {bench_shaders::lit_vert, bench_shaders::lit_frag}; }

std::vector<BlockDeclaration> lit_blocks(Route object, Route material) {
  return {per_frame<Lighting>("lighting"), per_draw<Object>("object", object),
          per_material<Paint>("paint", material)};
}

class LitRow final : public ProgramRow {
 public:
  Work record(Frame frame) override {
    auto pass = frame_->record(frame.cmd);
    pass.use(program_, pipeline_.get());
    pass.set(*frame.lighting);
    pass.batch([frame, materials = materials_.data()](auto& batch) {
      for (std::uint32_t index = 0; index < frame.count(); ++index) {
        batch.draw(range_of(frame.mesh(index)), materials[frame.material_of[index]],
                   frame.objects[index]);
      }
    });
    return finish(pass);
  }

  LitRow(const Rig& rig, Route object, Route material)
      : ProgramRow(rig, lit_stages(), lit_blocks(object, material)) {
    for (const LitMaterial& source : rig.workload().lit_materials) {
      materials_.push_back(value_or_throw(
          context_.material(program_,
                            {{"albedo", vk::Texture{rig.texture(source.albedo), rig.sampler()}},
                             {"glow", vk::Texture{rig.texture(source.glow), rig.sampler()}}},
                            source.paint)));
    }
  }

 private:
  std::vector<vk::Material> materials_;
};

class TableDrawsRow final : public ProgramRow {
 public:
  void prepare(const Frame& frame) override {
    ProgramRow::prepare(frame);
    if (list_) {
      changed_.resize(frame.changed.size());
      std::ranges::transform(frame.changed, changed_.begin(),
                             [&](std::uint32_t index) { return handles_[index]; });
      host::throw_if_failed(table_.set_each(changed_, frame.changes));
    } else {
      for (std::size_t change = 0; change < frame.changed.size(); ++change)
        host::throw_if_failed(table_.set(handles_[frame.changed[change]], frame.changes[change]));
    }
    pass_ = frame_->record(frame.cmd);
    if (list_) {
      pass_->upload(*list_);
    } else {
      pass_->upload(table_);
    }
  }

  Work record(Frame frame) override {
    pass_->use(program_, pipeline_.get());
    pass_->set(frame.camera);
    if (list_) {
      pass_->draw(*list_);
      return finish(*pass_);
    }
    pass_->batch([frame, &table = table_, handles = handles_.data()](auto& batch) {
      for (std::uint32_t index = 0; index < frame.count(); ++index) {
        batch.draw(range_of(frame.mesh(index)), table[handles[index]]);
      }
    });
    return finish(*pass_);
  }

  TableDrawsRow(const Rig& rig, Calls calls)
      : ProgramRow(rig, {bench_shaders::plain_vert, bench_shaders::color_frag},
                   {per_frame<Camera>("camera"), per_draw<Object>("object")}),
        table_(value_or_throw(context_.table<Object>(program_, "object"))) {
    for (const Object& object : rig.workload().at_rest) {
      handles_.push_back(value_or_throw(table_.insert(object)));
    }
    if (calls == Calls::per_object) return;
    const Workload& workload = rig.workload();
    list_ = value_or_throw(context_.draw_list(program_, table_));
    for (std::uint32_t index = 0; index < workload.count(); ++index) {
      value_or_throw(
          list_->insert(range_of(workload.meshes[workload.mesh_of[index]]), handles_[index]));
    }
  }

 private:
  vk::Table<Object> table_;
  std::vector<RowHandle> handles_;
  std::vector<RowHandle> changed_;
  std::optional<vk::DrawList> list_;
  /// Open from prepare() to the end of record().
  std::optional<vk::Recorder> pass_;
};

}  // namespace

std::unique_ptr<Row> make_ferry_row(const Rig& rig, Route route, Form form, Calls calls) {
  switch (form) {
    case Form::loose:
      return std::make_unique<ObjectsRow<LooseObject>>(rig, route, form, calls,
                                                       bench_shaders::loose_vert);
    case Form::packed:
      return std::make_unique<ObjectsRow<PackedObject>>(rig, route, form, calls,
                                                        bench_shaders::packed_vert);
    case Form::object:
      break;
  }
  return std::make_unique<ObjectsRow<Object>>(rig, route, form, calls, bench_shaders::plain_vert);
}

std::unique_ptr<Row> make_ferry_lit(const Rig& rig, Route object, Route material) {
  return std::make_unique<LitRow>(rig, object, material);
}

std::optional<std::string> refusal_of_lit(const Rig& rig, Route object, Route material) {
  const auto made =
      new_context(rig).program(DrawnBy::ferry, lit_stages(), lit_blocks(object, material));
  if (made || made.error().code != ErrorCode::route_unavailable) return std::nullopt;
  return made.error().message;
}

std::unique_ptr<Row> make_ferry_table(const Rig& rig, Calls calls) {
  return std::make_unique<TableDrawsRow>(rig, calls);
}

}  // namespace ferry::tool::bench
