// The draws of a Game's frame, of every kind, each with a note of what it must read.
#pragma once

#include <cstring>

#include "strict/game_scene.hpp"
#include "strict/host_pipeline.hpp"

namespace ferry::test {

/// One recorder. It changes nothing that another may be reading.
class Game::Pass {
 public:
  Pass(Game& game, const Scene& scene, const vk::Frame& frame)
      : submit{game.rig_.driver.begin()},
        game_(game),
        scene_(scene),
        frame_(frame),
        dice_(game.dice_.below(UINT32_MAX)),
        next_id_(std::exchange(game.next_id_, game.next_id_ + 1000)) {}

  void run(const Turn& turn, bool is_first) {
    vk::Recorder pass = frame_.record(submit.commands);
    if (is_first && turn.dispatches) pick(pass);
    use(pass, scene_.drawers[dice_.below(scene_.drawers.size())]);
    const std::uint32_t first_kind = dice_.below(kinds);
    const std::uint32_t first_style = dice_.below(kinds);
    for (std::uint32_t i = 0; i < turn.runs; ++i) {
      const std::uint32_t kind = (first_kind + i) % kinds;
      if (dice_.one_in(2)) {
        const bool batches = dice_.one_in(2);
        if (batches) pass.begin_batch();
        draw_run(pass, kind);
        draw_in_style(pass, (first_style + i) % kinds);
        if (batches) pass.end_batch();
      } else {
        pass.batch([&](vk::Batch& batch) {
          draw_run(batch, kind);
          draw_in_style(pass, (first_style + i) % kinds);
        });
      }
    }
    if (is_first && turn.audits) pass.batch([&](vk::Batch& batch) { audit(batch); });
    submit.failed = !game_.ok(pass.finish());
  }

  Submit submit;
  /// The last material that it made.
  std::optional<Look> made;

 private:
  static constexpr std::uint32_t kinds = 7;

  const Look& any_look() { return scene_.looks[dice_.below(scene_.looks.size())]; }
  const Scene::Row& any_row() { return scene_.rows[dice_.below(scene_.rows.size())]; }
  const std::shared_ptr<const Paint>& any_paint() {
    return game_.paints_.rbegin()[dice_.below(current_paints)];
  }

  void use(vk::Commands& pass, const Drawer& drawer) {
    drawer.pipeline.use(pass);
    drawer_ = &drawer;
    pass.set(Camera{camera_ = next_id_++});
  }

  /// Returns the mesh.
  Mesh expect(std::uint32_t object, const Look& look, std::optional<Mesh> given = {}) {
    const Mesh mesh = given ? *given : Mesh::vertices(3, dice_.below(2));
    submit.expected.push_back({drawer_->id, mesh.first, camera_, object, look.id, look.paint->id});
    return mesh;
  }

  void expect(const Scene::List& list) {
    for (std::size_t i = 0; i < list.draws.size(); ++i)
      expect(scene_.rows[i].id, list.draws[i].look, list.draws[i].mesh);
  }

  void draw_value(vk::Commands& pass, const Look& look) {
    const Object object{next_id_++};
    const Bytes bytes{scene_.object, std::as_bytes(std::span(&object, 1))};
    const Mesh mesh = expect(object.id, look);
    if (dice_.one_in(4)) return pass.draw(mesh.instanced(1, 5), look.material, pass.store(object));
    dice_.one_in(2) ? pass.draw(mesh, look.material, object)
                    : pass.draw(mesh, look.material, bytes);
  }

  void draw_row(vk::Commands& pass, const Scene::Row& row, const Look& look) {
    pass.draw(expect(row.id, look), (*scene_.table)[row.handle], look.material);
  }

  void draw_run(vk::Commands& pass, std::uint32_t kind) {
    if (kind == 0) {
      expect(scene_.lists[0]);
      return pass.draw(scene_.lists[0].list);
    }
    if (kind == 1) {
      const Look& look = any_look();
      const std::array objects{Object{next_id_++}, Object{next_id_++}};
      for (const Object& object : objects) expect(object.id, look, triangle);
      return pass.draw_each(triangle, objects, look.material);
    }
    for (std::uint32_t left = 2 + dice_.below(2); left > 0; --left) {
      if (kind == 2) draw_value(pass, any_look());
      if (kind == 3 || kind == 4) draw_row(pass, any_row(), any_look());
      if (kind == 5) draw_without_material(pass);
      if (kind == 6) draw_new_material(pass);
    }
  }

  /// Draws that are given their values in other ways than as arguments, or by other programs.
  void draw_in_style(vk::Recorder& pass, std::uint32_t style) {
    for (std::uint32_t left = 1 + dice_.below(2); left > 0; --left) {
      if (style < 4) draw_standing(pass, style);
      if (style == 4 || style == 5) draw_sibling(pass, style - 4);
      if (style == 6) draw_other_family(pass);
    }
  }

  /// With set() alone. Bit 0 of `overrides` replaces the material's value, and bit 1 its texture.
  void draw_standing(vk::Commands& pass, std::uint32_t overrides) {
    Look look = any_look();
    const Object object{next_id_++};
    pass.set(look.material);
    if (overrides == 1) pass.set("material", Surface{look.id = next_id_++});
    if (overrides == 3) {
      pass.set("material.id", look.id = next_id_++);
      pass.set("material.last", ~look.id);
    }
    if ((overrides & 2) != 0) pass.bind("albedo", (look.paint = any_paint())->handles);
    dice_.one_in(2) ? pass.set(object) : pass.set("object", object);
    pass.draw(expect(object.id, look));
  }

  /// The sibling keeps the camera that its family was given.
  void draw_sibling(vk::Recorder& pass, std::size_t index) {
    const Drawer& sibling = drawer_->siblings[index];
    const Look& look = any_look();
    const Object object{next_id_++};
    sibling.pipeline.use(pass);
    submit.expected.push_back({sibling.id, triangle.first, camera_, object.id});
    if (index == 0) submit.expected.back().push_back(look.id);
    if (index != 0 || !scene_.routes.suit_host_draws()) {
      pass.draw(triangle, object, look.material);
    } else if (pass.prepare(object, look.material)) {
      FERRY_FAKE(game_.rig_.driver, vkCmdDraw)(submit.commands, 3, 1, 0, 0);
    }
    drawer_->pipeline.use(pass);
  }

  /// It comes back to find its own family's values as it left them.
  void draw_other_family(vk::Commands& pass) {
    const Scene& other = *game_.scenes_[dice_.below(game_.scenes_.size())];
    if (other.drawers.empty() || &other.drawers.front() == drawer_ ||
        (&other == &scene_ && scene_.routes.is_open))
      return;
    const Drawer& own = *drawer_;
    const std::uint32_t camera = camera_;
    use(pass, other.drawers.front());
    draw_without_material(pass);
    (drawer_ = &own)->pipeline.use(pass);
    camera_ = camera;
    draw_value(pass, any_look());
  }

  void draw_without_material(vk::Commands& pass) {
    const Look look{{}, next_id_++, any_paint()};
    const Object object{next_id_++};
    pass.bind("albedo", look.paint->handles);
    pass.draw(expect(object.id, look), Surface{look.id}, object);
  }

  /// It is dropped as soon as the next is made.
  void draw_new_material(vk::Commands& pass) {
    Look look = any_look();
    if (const std::uint32_t id = next_id_++; game_.ok(look.material.set(Surface{id}))) look.id = id;
    made = std::move(look);
    draw_value(pass, *made);
  }

  void audit(vk::Commands& pass) {
    const std::size_t rows = scene_.rows.size();
    for (std::size_t i = 0; i < std::max(rows, scene_.looks.size()); ++i)
      draw_row(pass, scene_.rows[i % rows], scene_.looks[i % scene_.looks.size()]);
  }

  /// Writes a set of the host's layout for a frame, or else one that lasts. Returns it and its
  /// dynamic offset.
  std::optional<std::pair<VkDescriptorSet, std::uint32_t>> host_set(const Tint& value) {
    constexpr VkDescriptorType dynamic_uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    Picker& picker = *game_.picker_;
    if (game_.number_ % 2 == 0) {
      vk::Stream stream = frame_.stream();
      const auto slice = stream.allocate(sizeof value);
      const auto set = stream.allocate_set(picker.layout);
      const bool has_both = game_.ok(slice) && game_.ok(set);
      if (has_both) std::memcpy(slice->bytes.data(), &value, sizeof value);
      if (!game_.ok(stream.finish()) || !has_both) return std::nullopt;
      write_buffer(game_.rig_, *set, 0, dynamic_uniform, {slice->buffer, 0, sizeof value});
      return std::pair(*set, slice->offset);
    }
    const std::uint32_t block = dice_.below(Picker::blocks);
    value_of(picker.array.update(block, value));
    const auto set = picker.layout.allocate();
    if (!game_.ok(set) || !game_.ok(picker.array.publish(frame_))) return std::nullopt;
    write_buffer(game_.rig_, set->handle(), 0, dynamic_uniform, picker.array.descriptor());
    return std::pair(set->handle(), value_of(picker.array.offset(block)));
  }

  void pick(vk::Recorder& pass) {
    const Picker& picker = *game_.picker_;
    const Tint own{next_id_++};
    const auto set = host_set(own);
    if (!set) return;
    picker.drawer.pipeline.use(pass);
    FERRY_FAKE(game_.rig_.driver, vkCmdBindDescriptorSets)
    (submit.commands, VK_PIPELINE_BIND_POINT_COMPUTE, picker.drawer.pipeline.program.layout(), 1, 1,
     &set->first, 1, &set->second);
    pass.bind("tints", picker.tints);
    pass.bind("candidates", scene_.lists[1].list);
    vk::GpuDrawList picked = *scene_.picked;
    pass.dispatch_into(picked, "picked", {});
    submit.expected.push_back({picker.drawer.id, own.id, picker.tint_id});

    const Drawer& newest = scene_.drawers.back();
    const std::vector<Route> routes = newest.pipeline.routes();
    if (routes.back() != Route::batch) return;
    use(pass, newest);
    expect(scene_.lists[1]);
    pass.draw(picked);
  }

  Game& game_;
  const Scene& scene_;
  vk::Frame frame_;
  Dice dice_;
  std::uint32_t next_id_;
  const Drawer* drawer_ = nullptr;
  std::uint32_t camera_ = 0;
};

}  // namespace ferry::test
