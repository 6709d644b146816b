// The GPU sees a table as of the last upload before it, whether its memory is mapped or staged.
#include <glm/matrix.hpp>

#include "vulkan/tables.hpp"

namespace ferry::test::tables_test {
namespace {

const Probe object_probe{object_block, "object.row", {"object.value", "object.value"}};

class Rows : public TableTest, public testing::WithParamInterface<std::tuple<Route, Memory>> {
 protected:
  Rows() : TableTest(std::get<Memory>(GetParam())) {}

  void SetUp() override {
    if (!rig.has(route())) GTEST_SKIP() << "the device has no such route";
  }

  static Route route() { return std::get<Route>(GetParam()); }

  [[nodiscard]] Pipeline object_pipeline() const {
    return rig.pipeline(rig.program(object_probe, {per_draw<Object>("object", route())}));
  }
};

INSTANTIATE_TEST_SUITE_P(On, Rows,
                         testing::Combine(testing::ValuesIn(every_route),
                                          testing::Values(Memory::ferrys_own, Memory::unmapped)),
                         [](const auto& test) {
                           return route_name({std::get<Route>(test.param), 0}) + "_" +
                                  to_string(std::get<Memory>(test.param));
                         });

TEST_P(Rows, AreDrawnInOrderScatteredAndAmongValues) {
  const Pipeline pipeline = object_pipeline();
  auto table = make_table<Object>(pipeline, "object");
  auto other = make_table<Object>(pipeline, "object");
  std::vector<RowHandle> handles;
  grow(table, handles, 128);
  const RowHandle last = value_of(other.insert(numbered(63)));

  const auto pictures = rig.shoot([&](Shot& shot) {
    shot.pass().upload(table);
    shot.pass().upload(other);
    shot.batch(pipeline, [&](auto& batch) {
      for (const RowHandle handle : handles) batch.draw(triangle, table[handle]);
    });
    shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 64; ++i) {
        batch.draw(Mesh::indexed(3, i / 5 * 3), table[handles[64 + i * 27 % 64]]);
      }
    });
    shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < 63; i += 3) {
        batch.draw(triangle, table[handles[i]]);
        batch.draw(triangle, numbered(i + 1));
        batch.draw(triangle, table[handles[i + 2]]);
      }
      batch.draw(triangle, other[last]);
    });
  });
  expect_numbered(pictures[0], 128, 2);
  expect_numbered(pictures[1], 128, 2);
  expect_numbered(pictures[2], 64, 2);
  EXPECT_EQ(allocator.gave_unmapped(), std::get<Memory>(GetParam()) == Memory::unmapped);
}

TEST_P(Rows, AreEditedAndGrowTwiceAFrameWithFramesInFlight) {
  const Pipeline pipeline = object_pipeline();
  auto table = make_table<Object>(pipeline, "object");
  std::vector<RowHandle> handles;
  Row values(8);
  std::vector<Row> expected;
  const auto edit_and_draw = [&](Shot& shot, std::uint32_t step) {
    grow(table, handles, 64U << step / 2);
    // Rows 0 to 6 are edited in turn, and the picture's row 63 shows the table's newest.
    value_of(table.set(handles[step % 7], {static_cast<int>(step % 7), shade(step)}));
    for (std::uint32_t y = 0; y < 7; ++y) values[y] = value_of(table.get(handles[y])).value;
    values[7] = value_of(table.get(handles.back())).value;
    expected.push_back(values);
    shot.pass().upload(table);
    shot.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t y = 0; y < 7; ++y) batch.draw(triangle, table[handles[y]]);
      batch.draw(triangle, table[handles.back()]);
    });
  };
  const auto pictures = rig.frames(8, [&](Shot& shot, std::uint32_t frame) {
    edit_and_draw(shot, frame * 2 + 1);
    edit_and_draw(shot, frame * 2 + 2);
  });
  ASSERT_EQ(pictures.size(), 16);
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    for (std::size_t y = 0; y < 8; ++y) {
      EXPECT_EQ(pictures[i].row(y < 7 ? y : 63, 2), Row(2, expected[i][y])) << i << ", " << y;
    }
  }
}

TEST_P(Rows, GoWithMaterialsAndWithRowsOfAnotherTable) {
  const Probe probe{object_block + surface_block, "object.row", {"object.value", "surface.tint"}};
  const Route surface_route = route() == Route::batch ? Route::batch : Route::automatic;
  const Pipeline pipeline =
      rig.pipeline(rig.program(probe, {per_draw<Object>("object", route()),
                                       per_material<Surface>("surface", surface_route)}));
  auto objects = make_table<Object>(pipeline, "object");
  auto surfaces = make_table<Surface>(pipeline, "surface");
  std::vector<RowHandle> handles;
  grow(objects, handles, 12);
  std::vector<RowHandle> tints;
  std::vector<vk::Material> materials;
  for (std::uint32_t i = 0; i < 4; ++i) {
    tints.push_back(value_of(surfaces.insert({shade(i)})));
    materials.push_back(value_of(rig.context().material(pipeline.program, {}, Surface{shade(i)})));
  }
  const auto pictures = rig.shoot([&](Shot& shot) {
    shot.pass().upload(objects);
    shot.pass().upload(surfaces);
    shot.batch(pipeline, [&](auto& batch) {
      for (std::size_t i = 0; i < 12; ++i)
        batch.draw(triangle, objects[handles[i]], materials[i / 3]);
    });
    shot.batch(pipeline, [&](auto& batch) {
      for (std::size_t i = 0; i < 12; ++i) {
        batch.draw(triangle, objects[handles[i]], surfaces[tints[i / 3]]);
      }
    });
  });
  for (std::uint32_t i = 0; i < 12; ++i) {
    EXPECT_EQ(pictures[0].row(i, 2), (Row{numbered(i).value, shade(i / 3)}));
  }
  EXPECT_EQ(pictures[1].pixels, pictures[0].pixels);
}

const std::string all_objects = R"(struct Entry { int row; vec4 value; };
  layout(set = 0, binding = 0, std430) readonly buffer All { Entry all[]; } objects;)";
const Probe storage_probe{all_objects,
                          "0",
                          {"objects.all[0].value", "objects.all[1].value", "objects.all[2].value",
                           "vec4(objects.all.length(), objects.all[1].row, 0, 0)"}};

class Tables : public TableTest, public testing::WithParamInterface<Memory> {
 protected:
  Tables() : TableTest(GetParam()) {}

  /// Uploads, and has a compute shader read at once: only ferry's barriers come between.
  void upload_and_read(Shot& shot) {
    shot.pass().upload(table);
    reader.use_in(shot.pass());
    shot.pass().bind("objects", table);
    shot.pass().bind("canvas", shot.canvas());
    shot.pass().dispatch({});
  }

  Row read() {
    return rig.shoot([&](Shot& shot) { upload_and_read(shot); }).front().row(0, 4);
  }

  Pipeline reader = rig.pipeline(rig.kernel(storage_probe, {}));
  vk::Table<Object> table = make_table<Object>(reader, "objects");
  std::vector<RowHandle> handles;
};

INSTANTIATE_TEST_SUITE_P(In, Tables, testing::Values(Memory::ferrys_own, Memory::unmapped),
                         [](const auto& test) { return to_string(test.param); });

TEST_P(Tables, UploadsAreOrderedWithTheReadsAroundThem) {
  const auto pictures = rig.frames(5, [&](Shot& shot, std::uint32_t frame) {
    for (std::uint32_t step = frame * 3; step < frame * 3 + 3; ++step) {
      grow(table, handles, 3U << step / 2 * 3 / 2);
      value_of(table.set(handles[1], {static_cast<int>(step), shade(step)}));
      upload_and_read(shot);
    }
  });
  for (std::uint32_t step = 0; step < 15; ++step) {
    const Pixel counts{static_cast<float>(3U << step / 2 * 3 / 2), static_cast<float>(step), 0, 0};
    EXPECT_EQ(pictures[step].row(0, 4),
              (Row{numbered(0).value, shade(step), numbered(2).value, counts}));
  }
}

TEST_P(Tables, AnErasedRowReadsZeroUntilItIsReused) {
  grow(table, handles, 3);
  value_of(table.erase(handles[2]));  // before it was ever uploaded
  EXPECT_EQ(read(), (Row{numbered(0).value, numbered(1).value, {}, {3, 1, 0, 0}}));
  value_of(table.erase(handles[1]));
  EXPECT_EQ(read(), (Row{numbered(0).value, {}, {}, {3, 0, 0, 0}}));
  const RowHandle reused = value_of(table.insert({0, white}));
  Row expected{numbered(0).value, {}, {}, {3, 0, 0, 0}};
  expected.at(reused.index) = white;
  EXPECT_EQ(read(), expected);
}

TEST_P(Tables, TheUploadsOfAnAbandonedFrameAreDueAgain) {
  grow(table, handles, 3);
  for (const std::uint32_t rows : {3U, 5000U}) {
    Shot earlier(rig);  // It keeps the table in use, so that even mapped memory is staged.
    upload_and_read(earlier);
    earlier.finish();
    earlier.submit();
    {
      Shot abandoned(rig);
      value_of(table.set(handles[2], {0, shade(rows)}));
      grow(table, handles, rows);
      upload_and_read(abandoned);
      abandoned.finish();
      value_of(abandoned.frame().abandon());
    }
    EXPECT_TRUE(table.pending());
    EXPECT_EQ(read(), (Row{numbered(0).value,
                           numbered(1).value,
                           shade(rows),
                           {static_cast<float>(rows), 1, 0, 0}}));
  }
}

struct Joint {
  glm::mat3 turn;
  glm::vec3 move;
  bool pinned;
};
FERRY_FIELDS(Joint, turn, move, pinned);

TEST_P(Tables, SkinJointsAreRepackedForAStorageBlock) {
  const Probe probe{object_block + R"(struct Joint { mat3 turn; vec3 move; bool pinned; };
    layout(set = 0, binding = 0, std430) readonly buffer Skin { Joint joints[]; } skin;
    vec4 moved(Joint j) { return vec4(j.turn * vec3(1, 10, 100) + j.move, j.pinned); })",
                    "object.row",
                    {"moved(skin.joints[object.row])", "moved(skin.joints[39 - object.row])"}};
  const Pipeline pipeline = rig.pipeline(rig.program(probe, {per_draw<Object>("object")}));
  auto skin = make_table<Joint>(pipeline, "skin");
  std::vector<Pixel> moved;
  for (std::uint32_t i = 0; i < 40; ++i) {
    const auto n = static_cast<float>(i);
    value_of(skin.insert({{1, 2, 3, 4, 5, 6, 7, 8, n}, {n, 0, 0.5F}, i % 2 == 1}));
    moved.push_back({741 + n, 852, 63.5F + 100 * n, static_cast<float>(i % 2)});
  }
  const auto pictures = rig.shoot([&](Shot& shot) {
    shot.pass().upload(skin);
    shot.batch(pipeline, [&](auto& batch) {
      batch.bind("skin", skin);
      for (std::uint32_t i = 0; i < 40; ++i) batch.draw(triangle, numbered(i));
    });
  });
  EXPECT_EQ(skin.stride(), 64);
  for (std::size_t i = 0; i < 40; ++i)
    EXPECT_EQ(pictures[0].row(i, 2), (Row{moved[i], moved[39 - i]}));
}

}  // namespace
}  // namespace ferry::test::tables_test
