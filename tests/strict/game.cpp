#include "strict/game.hpp"

#include <algorithm>
#include <future>

#include "strict/game_pass.hpp"
#include "strict/host_pipeline.hpp"

namespace ferry::test {
namespace {

constexpr VkDescriptorSetLayoutBinding host_binding{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1,
                                                    VK_SHADER_STAGE_COMPUTE_BIT};
constexpr std::size_t listed_rows = 4;

/// Members move from each version to the next, and in a family a binding does too.
std::vector<vk::ProgramCode> drawer_code(std::size_t version, const Routes& routes) {
  const auto family = [](std::uint32_t object, std::uint32_t material, std::uint32_t albedo) {
    const std::vector vertex{uniform_block("camera", {0, 0}, 8),
                             uniform_block("object", object_slot, object)};
    const Part surface = uniform_block("material", material_slot, material);
    return std::array{compile_stages({vertex, {surface, sampled_texture("albedo", {2, albedo})}}),
                      compile_stages({vertex, {surface}}), compile_stages({vertex})};
  };
  static const std::array versions{family(80, 32, 1), family(44, 8, 3), family(44, 20, 1)};
  std::vector<vk::ProgramCode> programs;
  for (const auto& code : versions[routes.is_open ? version % 2 * 2 : version % versions.size()]) {
    const bool host_draws = programs.size() == 1 && routes.suit_host_draws();
    programs.push_back({host_draws ? DrawnBy::host : DrawnBy::ferry, {code.begin(), code.end()}});
  }
  return programs;
}

std::vector<ShaderCode> picker_code() {
  static const auto code = compile_stages(
      {.compute = {
           {{0, 0}, "buffer Picked { uint count; Draw draws[]; } picked", "picked.count++"},
           {{0, 1}, "readonly buffer All { Draw draws[]; } candidates", "candidates.draws[0].row"},
           row_list("tints", {0, 2}),
           uniform_block("own", {1, 0}, sizeof(Tint))}});
  return {code.begin(), code.end()};
}

Ids what_was_read(const fake::Draw& draw) {
  const auto pipeline = static_cast<std::uint32_t>(draw.pipeline);
  if (draw.groups[0] != 0) return {pipeline, id_in(draw, "own"), id_in(draw, "tints")};
  Ids read{pipeline, draw.mesh.first, id_in(draw, "camera"), id_in(draw, "object")};
  if (draw.blocks.contains("material")) read.push_back(id_in(draw, "material"));
  for (const auto& [where, bound] : draw.descriptors) {
    if (bound.sampler != 0) read.push_back(static_cast<std::uint32_t>(bound.object));
  }
  return read;
}

}  // namespace

template <class Handle>
void Game::destroy_later(Handle handle) {
  doomed_.emplace_back(number_, std::bit_cast<std::uint64_t>(handle));
}

void Game::destroy_later(const Drawer& drawer) {
  destroy_later(drawer.pipeline.handle);
  for (const Drawer& sibling : drawer.siblings) destroy_later(sibling.pipeline.handle);
}

Game::Game(Rig& rig, vk::Options options, std::uint32_t seed)
    : rig_(rig),
      options_(std::move(options)),
      dice_(seed),
      host_layout_(rig.host_layout({host_binding}).handle()) {}

Game::~Game() { finish_up_to(number_); }

void Game::set_scene(std::size_t index, Routes routes) {
  scenes_.resize(std::max(scenes_.size(), index + 1));
  if (scenes_[index]) {
    for (const Drawer& drawer : scenes_[index]->drawers) destroy_later(drawer);
  }
  scenes_[index] = std::make_unique<Scene>(Scene{routes});
}

Game::Drawer Game::drawer_of(std::span<const vk::Program> programs) {
  const auto alone = [&](const vk::Program& program) {
    const Pipeline pipeline = rig_.pipeline(program);
    return Drawer{pipeline, static_cast<std::uint32_t>(rig_.driver.id_of(pipeline.handle))};
  };
  Drawer drawer = alone(programs.front());
  for (const vk::Program& program : programs.subspan(1)) drawer.siblings.push_back(alone(program));
  return drawer;
}

bool Game::adopt() {
  if (context) return true;
  const vk::DeviceInfo info = device_info(rig_.driver);
  const VkDeviceCreateInfo wanted{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
  if (!ok(vk::DeviceRequest::extend(
          {info.instance, info.physical_device, info.get_instance_proc_addr, info.api_version},
          wanted)))
    return false;
  if (const auto adopted = vk::Context::adopt(info, options_); ok(adopted)) context = *adopted;
  return context.has_value();
}

bool Game::make_picker() {
  if (picker_) return true;
  const auto layout =
      context->adopt_layout(host_layout_, {.bindingCount = 1, .pBindings = &host_binding});
  if (!ok(layout)) return false;
  const auto program =
      context->program(DrawnBy::ferry, picker_code(), {}, {.host_sets = {{1, *layout}}});
  if (!ok(program)) return false;
  const auto array = context->block_array<Tint>({Picker::blocks, most_in_flight + 1});
  auto tints = context->table<Tint>(*program, "tints");
  if (!ok(array) || !ok(tints)) return false;
  const RowHandle tint = value_of(tints->insert(Tint{0}));
  picker_ =
      std::make_unique<Picker>(Picker{drawer_of({&*program, 1}), *layout, *array, *tints, tint});
  return true;
}

Result<std::vector<vk::Program>> Game::make_programs(Scene& scene) {
  const bool is_first = scene.drawers.empty();
  const auto code = drawer_code(is_first ? 0 : ++scene.version, scene.routes);
  const std::vector blocks{per_frame<Camera>("camera"),
                           per_material<Surface>("material", scene.routes.material),
                           per_draw<Object>("object", scene.routes.object)};
  if (!scene.routes.is_open) {
    return is_first ? context->family(code, blocks)
                    : context->reload_family(scene.drawers.back().pipeline.program, code);
  }
  const Result<vk::Layout> layout =
      is_first ? context->layout({.blocks = blocks, .shaders = code.front().stages})
               : scene.drawers.back().pipeline.program;
  if (!layout) return layout.error();
  std::vector<vk::Program> programs;
  programs.reserve(code.size());
  for (const vk::ProgramCode& each : code)
    programs.push_back(value_of(context->program(*layout, each)));
  return programs;
}

bool Game::make_scene(Scene& scene) {
  if (scene.table) return true;
  const auto programs = make_programs(scene);
  if (!ok(programs)) return false;
  scene.object = value_of(programs->front().find("object"));
  scene.drawers = {drawer_of(*programs)};
  scene.table = value_of(context->table<Object>(programs->front(), "object"));
  for (int i = 0; i < 2; ++i)
    scene.lists.push_back({value_of(context->draw_list(programs->front(), *scene.table))});
  scene.picked = value_of(context->gpu_draw_list(scene.lists[1].list));
  return true;
}

// The driver gives a destroyed texture's handles to the next.
void Game::change_paints() {
  if (paints_.size() >= current_paints && !dice_.one_in(8)) return;
  do {
    const vk::Texture texture = rig_.texture();
    const auto id = static_cast<std::uint32_t>(rig_.driver.id_of(texture.view));
    paints_.push_back(std::make_shared<Paint>(Paint{texture, id}));
  } while (paints_.size() < current_paints);
  const auto current = paints_.end() - current_paints;
  const auto is_dropped = [&](const std::shared_ptr<const Paint>& paint) {
    if (paint.use_count() > 1) return false;
    destroy_later(paint->handles.view);
    destroy_later(paint->handles.sampler);
    return true;
  };
  paints_.erase(std::remove_if(paints_.begin(), current, is_dropped), current);
}

void Game::change_rows(Scene& scene, const Turn& turn) {
  std::vector<Scene::Row>& rows = scene.rows;
  const std::size_t wanted = std::max(listed_rows + 1, turn.rows != 0 ? turn.rows : rows.size());
  while (rows.size() > wanted - dice_.below(2)) {
    const std::size_t erased = listed_rows + dice_.below(rows.size() - listed_rows);
    value_of(scene.table->erase(rows[erased].handle));
    rows[erased] = rows.back();
    rows.pop_back();
  }
  for (; rows.size() < wanted; ++next_id_)
    rows.push_back({value_of(scene.table->insert(Object{next_id_})), next_id_});
  const std::size_t changed = dice_.below(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (turn.scatters ? rows[i].handle.index % 2 == changed % 2 : i == changed)
      value_of(scene.table->set(rows[i].handle, Object{rows[i].id = next_id_++}));
  }
}

void Game::change_looks(Scene& scene, const Turn& turn) {
  std::vector<Look>& looks = scene.looks;
  const std::size_t wanted = turn.materials != 0 ? turn.materials : std::max(looks.size(), {1});
  looks.resize(std::min(looks.size(), wanted));
  while (looks.size() < wanted) {
    const auto& paint = paints_.rbegin()[dice_.below(current_paints)];
    const auto material = context->material(scene.drawers.back().pipeline.program,
                                            {{"albedo", paint->handles}}, Surface{next_id_});
    if (!ok(material)) return;
    looks.push_back({*material, next_id_++, paint});
  }
  Look& look = looks[dice_.below(looks.size())];
  if (dice_.one_in(2)) {
    vk::Material edited = look.material;
    if (!ok(edited.begin_edit()) || !ok(edited.set("material.id", next_id_)) ||
        !ok(edited.set("material.last", ~next_id_)) || !ok(edited.end_edit()))
      return;
    look = {edited, next_id_++, look.paint};
  } else if (ok(look.material.bind("albedo", paints_.back()->handles))) {
    look.paint = paints_.back();
  }
}

void Game::change_lists(Scene& scene) {
  for (Scene::List& each : scene.lists) {
    auto& [list, draws] = each;
    if (!draws.empty() && !dice_.one_in(3)) continue;
    const Look& look = scene.looks[dice_.below(scene.looks.size())];
    // The last goes first, so that each draw keeps its place.
    for (std::uint32_t left = dice_.below(3); left > 0 && !draws.empty(); --left) {
      value_of(list.erase(draws.back().handle));
      draws.pop_back();
    }
    if (&each == &scene.lists[1] && !draws.empty()) {
      value_of(list.replace(draws[0].look.material, look.material));
      for (Scene::Listed& draw : draws) draw.look = look;
    }
    while (draws.size() < listed_rows) {
      const Mesh mesh = Mesh::vertices(3, dice_.below(2));
      const RowHandle row = scene.rows[draws.size()].handle;
      draws.push_back({value_of(list.insert(mesh, row, look.material)), mesh, look});
    }
  }
}

void Game::record(Scene& scene, const Turn& turn, const vk::Frame& frame,
                  std::vector<Submit>& submits) {
  std::deque<Pass> passes;
  do passes.emplace_back(*this, scene, frame);
  while (passes.size() < turn.threads);
  std::vector<std::future<void>> running;
  for (Pass& pass : passes) {
    running.push_back(std::async(turn.threads != 0 ? std::launch::async : std::launch::deferred,
                                 &Pass::run, &pass, turn, &pass == &passes.front()));
  }
  std::optional<Result<std::vector<vk::Program>>> reloaded;
  if (turn.reloads) reloaded = make_programs(scene);
  for (std::future<void>& each : running) each.get();

  for (Pass& pass : passes) {
    if (pass.made) scene.looks[dice_.below(scene.looks.size())] = *std::move(pass.made);
    // A failed flush is the one error that leaves the draws before it without their data.
    if (pass.submit.failed &&
        std::ranges::count(rig_.driver.failed_calls(), "vkFlushMappedMemoryRanges") != 0) {
      rig_.driver.retire(pass.submit.commands);
    } else {
      submits.push_back(std::move(pass.submit));
    }
  }
  if (reloaded && ok(*reloaded)) scene.drawers.push_back(drawer_of(**reloaded));
  if (scene.drawers.size() > (dice_.one_in(4) ? 1U : 2U)) {
    destroy_later(scene.drawers.front());
    scene.drawers.erase(scene.drawers.begin());
  }
}

std::vector<Error> Game::play(const Turn& turn) {
  Scene& scene = *scenes_.at(turn.scene);
  if (!adopt()) return std::exchange(errors_, {});
  finish_up_to(number_ - 1 - turn.in_flight);
  const vk::Frame frame = context->begin_frame(number_, finished_);
  if (!make_picker() || !make_scene(scene)) return std::exchange(errors_, {});
  change_paints();
  change_rows(scene, turn);
  change_looks(scene, turn);
  if (scene.looks.empty()) return std::exchange(errors_, {});
  change_lists(scene);

  std::vector<Submit> submits{{rig_.driver.begin()}};
  vk::Recorder uploads = frame.record(submits[0].commands);
  uploads.upload(scene.lists[0].list);
  if (turn.dispatches) {
    value_of(picker_->tints.set(picker_->tint, Tint{picker_->tint_id = next_id_++}));
    uploads.upload(picker_->tints);
    uploads.upload(scene.lists[1].list);
  }
  const bool gives_up = !ok(uploads.finish()) && gives_up_frames;
  if (!gives_up) record(scene, turn, frame, submits);

  if (turn.abandons || gives_up) {
    for (const Submit& submit : submits) rig_.driver.retire(submit.commands);
    value_of(frame.abandon());
    number_ += dice_.below(2);
  } else {
    for (Submit& submit : submits) {
      rig_.driver.enqueue(submit.commands);
      queued_.emplace_back(std::move(submit)).frame = number_;
    }
    execute_up_to(number_++ - turn.unexecuted);
  }
  return std::exchange(errors_, {});
}

void Game::execute_up_to(FrameNumber last) {
  for (; !queued_.empty() && queued_.front().frame <= last; queued_.pop_front()) {
    Submit& submit = queued_.front();
    std::vector<Ids> read;
    try {
      for (const fake::Draw& draw : rig_.driver.execute(submit.commands).draws)
        read.push_back(what_was_read(draw));
    } catch (const std::runtime_error& torn) {
      ADD_FAILURE() << torn.what();
    }
    if (submit.failed) submit.expected.resize(std::min(read.size(), submit.expected.size()));
    EXPECT_EQ(read, submit.expected) << "in frame " << submit.frame;
    draws_checked += read.size();
    executed_.push_back({.commands = submit.commands, .frame = submit.frame});
  }
}

void Game::finish_up_to(FrameNumber last) {
  finished_ = std::max(finished_, last);
  execute_up_to(finished_);
  for (; !executed_.empty() && executed_.front().frame <= finished_; executed_.pop_front())
    rig_.driver.retire(executed_.front().commands);
  for (; !doomed_.empty() && doomed_.front().first <= finished_; doomed_.pop_front())
    rig_.driver.destroy(doomed_.front().second);
  for (const std::string& violation : rig_.driver.take_violations()) ADD_FAILURE() << violation;
  rig_.driver.forget_flushes();
}

}  // namespace ferry::test
