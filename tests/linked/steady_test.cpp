// No draw of a steady frame allocates or takes a lock, in any style of call.
#include "linked/costs.hpp"
#include "strict/rig.hpp"

namespace ferry::test::steady_test {
namespace {

const Part camera = uniform_block("camera", {0, 0}, 8);
const Part lights = id_list("lights", {0, 1});
const Part object = uniform_block("object", object_slot);
const Part surface = uniform_block("material", material_slot, 64);
const Part albedo = sampled_texture("albedo", albedo_slot);

std::vector<BlockDeclaration> blocks(Route route) {
  return {per_frame<Camera>("camera"), per_frame<Ids>("lights"), per_material<Surface>("material"),
          per_draw<Object>("object", route)};
}

/// By the route of the per-draw block, and by whether the device has descriptor indexing.
class Steady : public testing::TestWithParam<std::tuple<Route, bool>> {
 protected:
  using Style = std::function<void(vk::Recorder&, std::uint32_t)>;
  static constexpr std::uint32_t count = 24;

  Steady() {
    for (std::uint32_t i = 0; i < count; ++i) {
      rows.push_back(value_of(table.insert(objects.emplace_back(Object{i}))));
      materials.push_back(value_of(
          rig.context().material(family[0].program, {{"albedo", textures[i % 2]}}, Surface{i})));
      value_of(list.insert(mesh(i), rows[i], materials[i]));
    }
    rig.frame([&](vk::Recorder& pass) { pass.upload(list); });
  }

  static Mesh mesh(std::uint32_t i) { return Mesh::vertices(3, i / 2 % 2); }

  /// The costs of a frame's calls from use() to its last draw, once the frames are steady.
  Costs costs(const Pipeline& pipeline, std::optional<Order> batch, const Style& style) {
    Costs last;
    for (std::uint32_t frame = 0; frame < 6; ++frame) {
      commands = rig.driver.begin();
      vk::Recorder pass = rig.begin_frame(1).record(commands);
      const auto draws = [&] {
        for (std::uint32_t i = 0; i < count; ++i) style(pass, i);
      };
      last = costs_of([&] {
        pipeline.use(pass);
        pass.set(Camera{frame});
        pass.set(ids);
        pass.set(Surface{frame});
        pass.bind("albedo", textures[0]);
        batch ? pass.batch(*batch, [&](vk::Batch&) { draws(); }) : draws();
      });
      const Outcome seen = rig.submit(pass, commands);
      value_of(seen.result);
      Ids drawn = ids_in(seen, "object");
      if (batch == Order::any) std::ranges::sort(drawn);
      EXPECT_EQ(drawn, sequence(0, count));
    }
    return last;
  }

  void expect_free(const char* name, const Pipeline& pipeline, const Style& style) {
    for (const std::optional<Order> batch :
         {std::optional<Order>(), std::optional(Order::as_given), std::optional(Order::any)}) {
      const auto [allocations, locks] = costs(pipeline, batch, style);
      const char* where = !batch ? "" : batch == Order::any ? ", in any order" : ", in a batch";
      EXPECT_EQ(allocations, 0U) << name << where;
      EXPECT_EQ(locks, 0U) << name << where;
    }
  }

  Route route = std::get<Route>(GetParam());
  Route unbatched = route == Route::batch ? Route::automatic : route;
  Rig rig{std::get<bool>(GetParam()) ? bindless_device() : unmappable_device(), pages_of(4096)};
  Shaders whole{{camera, object}, {lights, surface, albedo}};
  std::vector<Pipeline> family = rig.family({whole, {{camera, object}, {surface}}}, blocks(route));
  vk::Table<Object> table = value_of(rig.context().table<Object>(family[0].program, "object"));
  vk::DrawList list = value_of(rig.context().draw_list(family[0].program, table));
  std::array<vk::Texture, 2> textures{rig.texture(), rig.texture()};
  VkBuffer geometry = rig.driver.create_buffer(fake::Bytes(64));
  VkCommandBuffer commands = VK_NULL_HANDLE;
  Ids ids = sequence(0, 5);
  std::vector<Object> objects;
  std::vector<RowHandle> rows;
  std::vector<vk::Material> materials;
};
INSTANTIATE_TEST_SUITE_P(On, Steady,
                         testing::Combine(testing::ValuesIn(every_route), testing::Bool()));

TEST_P(Steady, DrawsNeitherAllocateNorLock) {
  const auto check = [&](const char* name, const Style& style) {
    expect_free(name, family[0], style);
  };
  check("arguments", [&](auto& pass, auto i) { pass.draw(mesh(i), objects[i]); });
  check("more arguments",
        [&](auto& pass, auto i) { pass.draw(mesh(i), Surface{i}, ids, objects[i]); });
  check("materials", [&](auto& pass, auto i) { pass.draw(mesh(i), materials[i], objects[i]); });
  check("rows", [&](auto& pass, auto i) { pass.draw(mesh(i), table[rows[i]], materials[i]); });
  check("set()", [&](auto& pass, auto i) {
    pass.set(materials[i]);
    if (i % 3 == 0) pass.set(Surface{i});
    pass.set(objects[i]);
    pass.draw(mesh(i));
  });
  check("by name", [&](auto& pass, auto i) {
    pass.set("material", Surface{i});
    pass.bind("albedo", textures[i % 2]);
    pass.set("object", objects[i]);
    pass.draw(mesh(i));
  });
  const ParameterId whole_object = value_of(family[0].program.find("object"));
  const ParameterId object_id = value_of(family[0].program.find("object.id"));
  const ParameterId albedo_id = value_of(family[0].program.find("albedo"));
  check("bytes", [&](auto& pass, auto i) {
    const Bytes bytes{whole_object, std::as_bytes(std::span(&objects[i], 1))};
    pass.begin_batch();
    pass.set(bytes);
    i % 2 == 0 ? pass.draw(mesh(i), materials[i], bytes) : pass.draw(mesh(i));
    pass.end_batch();
  });
  check("members", [&](auto& pass, auto i) {
    pass.set(materials[i]);
    pass.set("material.last", ~i);
    pass.bind(albedo_id, textures[0]);
    pass.set(object_id, i);
    pass.set("object.last", ~i);
    pass.draw(mesh(i));
  });
  check("pipelines and buffers", [&](auto& pass, auto i) {
    family[i % 2].use(pass);
    pass.vertex_buffer(0, geometry, i % 3 * 4);
    pass.scissor({.extent = {i, 1}});
    pass.draw(mesh(i), materials[i], objects[i]);
  });
  check("a list", [&](auto& pass, auto i) {
    if (i == 0) pass.draw(list);
  });
  check("draw_each()", [&](auto& pass, auto i) {
    if (i % 8 == 0) pass.draw_each(mesh(i), std::span(objects).subspan(i, 8), materials[i]);
  });
  check("store()", [&](auto& pass, auto i) {
    pass.draw(mesh(i), materials[i], pass.store(objects[i]), pass.store(ids));
  });
  Shaders posed = whole;
  posed.vertex[1].read += " + gl_InstanceIndex";
  std::vector<BlockDeclaration> own_arrays = blocks(route);
  own_arrays[1].frequency = Frequency::per_draw;
  expect_free("instances and arrays", rig.program(posed, own_arrays), [&](auto& pass, auto i) {
    pass.draw(mesh(i).instanced(1, i), objects[i], std::span(ids).first(1 + i % 5));
  });
  const Pipeline other = rig.object_program(route);
  check("families", [&](auto& pass, auto i) {
    (i % 2 == 0 ? other : family[0]).use(pass);
    pass.draw(mesh(i), objects[i]);
  });
}

TEST_P(Steady, DispatchesAndTheHostsDrawsNeitherAllocateNorLock) {
  const Pipeline kernel = rig.program(
      {.compute = {camera, object, overwritten(lights), surface, albedo}}, blocks(unbatched));
  expect_free("dispatch()", kernel, [&](auto& pass, auto i) { pass.dispatch({}, objects[i]); });

  const Pipeline hosts = rig.program(whole, blocks(unbatched), {}, DrawnBy::host);
  const auto material = value_of(rig.context().material(hosts.program, {}, Surface{1}));
  const auto draw = FERRY_FAKE(rig.driver, vkCmdDraw);
  expect_free("prepare()", hosts, [&](auto& pass, auto i) {
    if (i % 2 == 0 ? pass.prepare(objects[i]) : pass.prepare(material, objects[i]))
      draw(commands, 3, 1, 0, 0);
  });
}

TEST_P(Steady, ProgramsOfALayoutNeitherAllocateNorLock) {
  const auto stages = compile_stages(whole);
  const std::vector<ShaderCode> code(stages.begin(), stages.end());
  const vk::Layout layout =
      value_of(rig.context().layout({.blocks = blocks(unbatched), .shaders = code}));
  const std::array pipelines{
      rig.pipeline(value_of(rig.context().program(layout, {DrawnBy::ferry, code}))),
      rig.pipeline(value_of(rig.context().program(layout, {DrawnBy::host, code})))};
  const auto material = value_of(rig.context().material(layout, {}, Surface{1}));
  expect_free("a layout", pipelines[0], [&](auto& pass, auto i) {
    pipelines[i / 2 % 2].use(pass);
    pass.draw(mesh(i), material, objects[i]);
  });
}

// This shows that the counts see ferry's code.
TEST_P(Steady, EditsOfMaterialsAllocateAndLock) {
  const auto [allocations, locks] = costs(family[0], Order::as_given, [&](auto& pass, auto i) {
    value_of(materials[i].set(Surface{i}));
    pass.draw(mesh(i), materials[i], objects[i]);
  });
  EXPECT_GE(allocations, count);
  EXPECT_GE(locks, count);
}

}  // namespace
}  // namespace ferry::test::steady_test
