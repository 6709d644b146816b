// Spans, retained lists and lists that the GPU writes draw what the plain loop draws.
#include "host/pipeline.hpp"
#include "vulkan/tables.hpp"

namespace ferry::test::lists_test {
namespace {

const Probe plain{object_block, "object.row", {"object.value", "object.value"}};
const Probe textured{object_block + surface_block + albedo_sampler,
                     "object.row",
                     {"object.value", "surface.tint", sample_albedo}};

Mesh mesh_of(std::uint32_t index) { return Mesh::indexed(3, index % 5 * 3); }

class Lists : public MaterialTest<RouteTest> {
 protected:
  Lists() : MaterialTest({.memory = {.first_page_bytes = 4096}}) {}

  [[nodiscard]] Pipeline program(const Probe& probe) const {
    std::vector blocks{per_draw<Object>("object", GetParam())};
    if (&probe == &textured) blocks.push_back(per_material<Surface>("surface"));
    return rig.pipeline(rig.program(probe, blocks));
  }
};

INSTANTIATE_TEST_SUITE_P(On, Lists, testing::ValuesIn(every_route), route_name);

/// Has the block's layout, unlike Object, and so is copied in bulk.
struct Exact {
  int row;
  std::array<int, 3> padding;
  Pixel value;
};
FERRY_FIELDS(Exact, row, value);

TEST_P(Lists, ASpanIsDrawnAcrossPages) {
  const std::uint32_t count = GetParam() == Route::batch ? 20'000 : 200;
  std::vector<Object> objects;
  std::vector<Exact> exact;
  for (std::uint32_t i = 0; i < count; ++i) {
    objects.push_back(numbered(i));
    exact.push_back({objects.back().row, {}, objects.back().value});
  }
  // Only every 313th draw keeps its row, so that the picture shows all parts of the span.
  const Probe sparse{object_block,
                     "int(object.value.x) % 313 == 0 ? int(object.value.x) / 313 : 99",
                     {"object.value"},
                     ReadIn::vertex};
  const Pipeline bulk = rig.pipeline(rig.program(sparse, {per_draw<Exact>("object", GetParam())}));
  const Picture copied = rig.batch(bulk, [&](auto& batch) {
    batch.scissor({{0, 0}, {1, Picture::height}});
    batch.draw_each(triangle, exact);
  });
  for (std::uint32_t i = 0; i < count; i += 313)
    EXPECT_EQ(copied.row(i / 313), Row{numbered(i).value});
  EXPECT_EQ(copied.counts().draws, count);

  const Pipeline pipeline = program(textured);
  const Picture repacked = rig.batch(pipeline, [&](auto& batch) {
    batch.draw_each(triangle, std::span(objects).first(0), material(pipeline, 2));
    batch.draw_each(triangle, std::span(objects).first(160), material(pipeline, 0));
    batch.draw_each(mesh_of(1), std::span(objects).subspan(160, 32), material(pipeline, 1));
  });
  for (std::uint32_t y = 0; y < 64; ++y) {
    EXPECT_EQ(repacked.row(y, 3),
              (Row{numbered(128 + y).value, shade(y / 32), alternate_colour(y / 32)}));
  }
}

TEST_P(Lists, AListFollowsItsEditsAndItsTableWithFramesInFlight) {
  const Pipeline pipeline = program(textured);
  auto table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  auto list = value_of(rig.context().draw_list(pipeline.program, table));
  std::vector<RowHandle> rows;
  grow(table, rows, 64);
  std::vector<vk::DrawHandle> draws(64);
  std::vector<Row> now(64);
  const vk::Material shared = material(pipeline, 99);
  const auto insert = [&](std::uint32_t y, std::uint32_t look) {
    draws[y] =
        value_of(list.insert(mesh_of(y), rows[y], look == 99 ? shared : material(pipeline, look)));
    now[y] = {value_of(table.get(rows[y])).value, shade(look), alternate_colour(look)};
  };
  for (std::uint32_t y = 0; y < 48; ++y) insert(y, y < 44 ? 99 : y);
  std::fill(now.begin() + 48, now.end(), Row(3, undrawn));

  std::vector<std::vector<Row>> expected;
  const auto pictures = rig.frames(6, [&](Shot& shot, std::uint32_t frame) {
    value_of(list.erase(draws[frame * 3]));
    now[frame * 3] = Row(3, undrawn);
    if (frame % 2 == 1) insert(48 + frame, 200 + frame);
    value_of(table.set(rows[30], {30, shade(frame)}));
    now[30][0] = shade(frame);
    value_of(list.set(draws[45], triangle, rows[45], material(pipeline, frame)));
    now[45] = {numbered(45).value, shade(frame), alternate_colour(frame)};
    if (frame == 4) {
      const auto sharing =
          std::ranges::count(now, shade(99), [](const Row& row) { return row[1]; });
      EXPECT_EQ(value_of(list.replace(shared, material(pipeline, 98))), sharing);
      EXPECT_EQ(value_of(list.replace(shared, material(pipeline, 97))), 0U);
      for (Row& row : now) {
        if (row[1] == shade(99)) row = {row[0], shade(98), alternate_colour(98)};
      }
    }
    expected.push_back(now);
    shot.pass().upload(list);
    shot.render([&] {
      pipeline.use_in(shot.pass());
      shot.pass().draw(list);
    });
  });
  for (std::size_t frame = 0; frame < 6; ++frame) {
    for (std::size_t y = 0; y < 64; ++y)
      EXPECT_EQ(pictures[frame].row(y, 3), expected[frame][y]) << frame << ", " << y;
  }
  EXPECT_EQ(pictures[5].counts().draws, list.size());
}

/// By the device, and by whether the draws have materials. Without, no link can pick their rows.
class GroupedLists : public testing::TestWithParam<std::tuple<DeviceKind, bool>> {};

INSTANTIATE_TEST_SUITE_P(
    On, GroupedLists,
    testing::Combine(testing::Values(DeviceKind::full, DeviceKind::no_extensions,
                                     DeviceKind::no_multi_draw, DeviceKind::no_first_instance),
                     testing::Bool()));

TEST_P(GroupedLists, DrawEachObjectWithItsOwnPipelineAndBuffersInACallForEachGroup) {
  const DeviceKind kind = std::get<DeviceKind>(GetParam());
  const bool has_materials = std::get<bool>(GetParam());
  Rig rig({}, kind);
  const Textures textures(rig.device());

  // Pixel 0 shows the vertex that the buffers and the mesh lead to, and pixel 1 the pipeline.
  std::vector<std::vector<std::uint32_t>> code;
  std::vector<vk::ProgramCode> programs;
  for (const int number : {0, 1, 2}) {
    Probe probe{object_block,
                "object.row",
                {"vertex", "vec4(" + std::to_string(number) + ")", "object.value"}};
    if (has_materials && number != 2) {
      probe.declarations += surface_block + albedo_sampler;
      probe.values.insert(probe.values.end(), {"surface.tint", sample_albedo});
    }
    code.push_back(compile(Stage::fragment, probe.fragment_source()));
    probe.declarations += "layout(location = 0) in vec4 vertex;\n";
    code.push_back(compile(Stage::vertex, probe.vertex_source()));
    programs.push_back({DrawnBy::ferry, {code.back(), code[code.size() - 2]}});
  }
  std::vector blocks{per_draw<Object>("object")};
  if (has_materials) blocks.push_back(per_material<Surface>("surface"));
  gpu::PipelineOptions input;
  input.bindings = {{0, sizeof(Pixel), VK_VERTEX_INPUT_RATE_VERTEX}};
  input.attributes = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}};
  std::vector<Pipeline> made;
  std::vector<vk::DrawPipeline> pipelines;
  for (const vk::Program& program : value_of(rig.context().family(programs, blocks))) {
    made.push_back(
        {program, tool::host::make_pipeline(rig.device(), rig.target(), program, input)});
    pipelines.emplace_back(program, made.back().handle.get());
  }

  std::array<Pixel, 12> vertices{};
  for (std::uint32_t i = 0; i < vertices.size(); ++i) vertices[i] = shade(500 + i / 3);
  const std::array<std::array<std::uint32_t, 6>, 2> indices{
      {{0, 1, 2, 3, 4, 5}, {3, 4, 5, 0, 1, 2}}};
  const auto vertex_buffer = gpu::Buffer::host_copy(
      rig.device(), std::as_bytes(std::span(vertices)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  // There are two, since the indirect draws of lavapipe 22.3 ignore an index buffer's offset.
  std::array<gpu::Buffer, 2> index_buffers;
  std::array<vk::DrawGeometry, 2> geometry;
  for (std::size_t i = 0; i < 2; ++i) {
    index_buffers[i] = gpu::Buffer::host_copy(rig.device(), std::as_bytes(std::span(indices[i])),
                                              VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    geometry[i]
        .vertex_buffer(0, vertex_buffer.handle(), i * 6 * sizeof(Pixel))
        .index_buffer(index_buffers[i].handle(), VK_INDEX_TYPE_UINT32);
  }

  auto table = value_of(rig.context().table<Object>(made[0].program, "object"));
  auto list = value_of(rig.context().draw_list(made[0].program, table, Order::any));
  std::vector<RowHandle> rows;
  grow(table, rows, 64);
  std::vector<vk::DrawHandle> draws(64);
  std::vector<Row> now(64);
  // The bits of `look` choose the pipeline, the geometry, the mesh and the texture.
  const auto put = [&](std::uint32_t y, std::uint32_t look) {
    const std::uint32_t buffers = look / 2 % 2;
    const std::uint32_t part = look / 4 % 2;
    const auto material =
        has_materials ? textured_material(rig, made[0], textures.alternate(look / 8), shade(y))
                      : vk::Material();
    const Mesh mesh = Mesh::indexed(3, part * 3);
    if (list.contains(draws[y])) {
      value_of(list.set(draws[y], pipelines[look % 2], geometry[buffers], mesh, rows[y], material));
    } else {
      draws[y] =
          value_of(list.insert(pipelines[look % 2], geometry[buffers], mesh, rows[y], material));
    }
    const auto number = static_cast<float>(look % 2);
    now[y] = {shade(500 + buffers * 2 + (part ^ buffers)),
              {number, number, number, number},
              value_of(table.get(rows[y])).value};
    if (has_materials) now[y].insert(now[y].end(), {shade(y), alternate_colour(look / 8)});
  };
  for (std::uint32_t y = 0; y < 64; ++y) put(y * 37 % 64, y);

  std::vector<std::vector<Row>> expected;
  const auto pictures = rig.frames(5, [&](Shot& shot, std::uint32_t frame) {
    value_of(list.erase(draws[frame]));
    now[frame] = Row(3, undrawn);
    put(20 + frame, frame * 5);
    value_of(table.set(rows[30], {30, shade(frame)}));
    now[30][2] = shade(frame);
    expected.push_back(now);
    shot.pass().upload(list);
    shot.render([&] {
      if (frame != 4) return shot.pass().draw(list);
      shot.pass().draw(list, [&](VkPipeline own) {
        return own == made[0].handle.get() ? pipelines[2] : vk::DrawPipeline();
      });
    });
  });
  for (Row& row : expected[4])
    row = row[1] == Pixel{} ? Row{row[0], {2, 2, 2, 2}, row[2]} : Row(3, undrawn);

  const vk::Features features = rig.features();
  const bool merges_meshes = features.multi_draw_indirect && features.draw_indirect_first_instance;
  const std::uint32_t calls =
      (merges_meshes ? 4U : 8U) * (has_materials && !features.descriptor_indexing ? 2U : 1U);
  for (std::size_t frame = 0; frame < 5; ++frame) {
    for (std::size_t y = 0; y < 64; ++y) {
      EXPECT_EQ(pictures[frame].row(y, expected[frame][y].size()), expected[frame][y])
          << frame << ", " << y;
    }
    EXPECT_EQ(pictures[frame].counts().draw_calls, frame == 4 ? calls / 2 : calls);
  }
  EXPECT_EQ(pictures[3].counts().draws, 60);
}

const std::string cull = R"(#version 460
  layout(local_size_x = 16) in;
  struct Draw { uint count, instances, first, base, first_instance, row; };
  struct Object { int row; vec4 value; };
  layout(set = 0, binding = 0) uniform Surface { vec4 tint; } surface;
  layout(set = 0, binding = 1) readonly buffer Objects { Object objects[]; };
  layout(set = 0, binding = 2) readonly buffer All { Draw all[]; };
  layout(set = 0, binding = 3) buffer Visible { uint count; Draw visible[]; };
  void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < all.length() && all[i].instances != 0 && objects[all[i].row].row % int(surface.tint.x) == 0)
      visible[atomicAdd(count, 1)] = all[i];
  })";

/// A list for `pipeline` with its table, and the list that `cull` makes of it.
struct Culling {
  Culling(const Rig& rig, const Pipeline& pipeline)
      : picker(rig.pipeline(
            rig.context().program(DrawnBy::ferry, {code}, {per_frame<Surface>("surface")}))),
        table(value_of(rig.context().table<Object>(pipeline.program, "object"))),
        list(value_of(rig.context().draw_list(pipeline.program, table))),
        visible(value_of(rig.context().gpu_draw_list(list))) {}

  /// Keeps the draws whose row of the picture is a multiple of `step`.
  void pick(vk::Recorder& pass, std::uint32_t groups, std::uint32_t step) {
    pass.upload(list);
    picker.use_in(pass);
    pass.bind("Objects", table);
    pass.bind("All", list);
    pass.dispatch_into(visible, "Visible", {groups}, Surface{{static_cast<float>(step)}});
  }

  std::vector<std::uint32_t> code = compile(Stage::compute, cull);
  Pipeline picker;
  vk::Table<Object> table;
  vk::DrawList list;
  vk::GpuDrawList visible;
};

class GpuLists : public testing::TestWithParam<std::tuple<DeviceKind, bool>> {};

INSTANTIATE_TEST_SUITE_P(On, GpuLists,
                         testing::Combine(testing::Values(DeviceKind::full,
                                                          DeviceKind::no_multi_draw),
                                          testing::Bool()));

TEST_P(GpuLists, DrawWhatAShaderPicked) {
  const auto [kind, has_materials] = GetParam();
  Rig rig({}, kind);
  const Textures textures(rig.device());
  std::vector blocks{per_draw<Object>("object")};
  if (has_materials) blocks.push_back(per_material<Surface>("surface"));
  const Pipeline pipeline = rig.pipeline(rig.program(has_materials ? textured : plain, blocks));
  Culling culling(rig, pipeline);
  const std::uint32_t texture_step = rig.features().descriptor_indexing ? 1 : 2;

  std::vector<RowHandle> rows;
  grow(culling.table, rows, 64);
  std::vector<vk::DrawHandle> draws;
  const auto pictures =
      rig.frames(4, [&, textured = has_materials](Shot& shot, std::uint32_t frame) {
        for (std::uint32_t y = 63 - frame * 16; draws.size() < 16 * (frame + 1); --y) {
          const vk::Material material =
              textured
                  ? textured_material(rig, pipeline, textures.alternate(y * texture_step), shade(y))
                  : vk::Material();
          draws.push_back(
              value_of(culling.list.insert(textured ? mesh_of(y) : triangle, rows[y], material)));
        }
        if (frame == 3) value_of(culling.list.erase(draws[3]));
        culling.pick(shot.pass(), 4, frame + 1);
        shot.batch(pipeline, [&](auto& batch) { batch.draw(culling.visible); });
      });
  for (std::uint32_t frame = 0; frame < 4; ++frame) {
    for (std::uint32_t y = 0; y < 64; ++y) {
      const bool drawn = y >= 48 - frame * 16 && y % (frame + 1) == 0 && (frame < 3 || y != 60);
      const Row expected =
          has_materials ? Row{numbered(y).value, shade(y), alternate_colour(y * texture_step)}
                        : Row(2, numbered(y).value);
      EXPECT_EQ(pictures[frame].row(y, expected.size()),
                drawn ? expected : Row(expected.size(), undrawn))
          << frame << ", " << y;
    }
  }
}

TEST(GpuList, TakesPartsFromTheRecorderAndServesTheProgramBeforeAReload) {
  Rig rig;
  const Textures textures(rig.device());
  const Pipeline pipeline = rig.pipeline(
      rig.program(textured, {per_draw<Object>("object"), per_material<Surface>("surface")}));
  Culling culling(rig, pipeline);
  std::vector<RowHandle> rows;
  grow(culling.table, rows, 128);
  const vk::Material standing = textured_material(rig, pipeline, textures.alternate(1), shade(500));
  // Row y shows the tint of `tint_of(y)`, on the recorder's texture.
  const auto expect_drawn = [&](const auto& tint_of) {
    const auto pictures = rig.shoot([&](Shot& shot) {
      culling.pick(shot.pass(), 8, 1);
      for (const bool on_gpu : {false, true}) {
        shot.batch(pipeline, [&](auto& batch) {
          batch.bind("albedo", textures.alternate(1));
          batch.set(standing);
          on_gpu ? batch.draw(culling.visible) : batch.draw(culling.list);
        });
      }
    });
    for (std::uint32_t y = 0; y < 64; ++y)
      EXPECT_EQ(pictures[0].row(y, 3), (Row{numbered(64 + y).value, shade(tint_of(y)), green}))
          << y;
    EXPECT_EQ(pictures[1].pixels, pictures[0].pixels);
  };
  std::vector<vk::DrawHandle> draws;
  for (std::uint32_t y = 0; y < 64; ++y)
    draws.push_back(value_of(culling.list.insert(triangle, rows[64 + y])));
  expect_drawn([](std::uint32_t) { return 500U; });

  for (std::uint32_t y = 1; y < 64; ++y) {
    value_of(culling.list.set(
        draws[y], triangle, rows[64 + y],
        value_of(rig.context().material(pipeline.program, {}, Surface{shade(y)}))));
  }
  const auto own_tint = [](std::uint32_t y) { return y == 0 ? 500 : y; };
  expect_drawn(own_tint);

  const auto vertex = compile(Stage::vertex, textured.vertex_source());
  const auto fragment = compile(Stage::fragment, textured.fragment_source());
  const vk::Program newer = value_of(rig.context().reload(pipeline.program, {vertex, fragment}));
  expect_drawn(own_tint);
}

}  // namespace
}  // namespace ferry::test::lists_test
