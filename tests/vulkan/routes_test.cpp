// Every draw reads its own value, on every route and however the draws are recorded.
#include "vulkan/objects.hpp"

namespace ferry::test::routes_test {
namespace {

class Routes : public RouteTest {
 protected:
  static Pipeline object_pipeline(const Rig& rig, ReadIn read_in = ReadIn::both) {
    const Probe probe{object_block, "object.row", {"object.value", "object.value"}, read_in};
    return rig.pipeline(rig.program(probe, {per_draw<Object>("object", GetParam())}));
  }

  static Pipeline surface_pipeline(const Rig& rig, Route surface_route = Route::automatic) {
    const Probe probe{object_block + surface_block, "object.row", {"object.value", "surface.tint"}};
    return rig.pipeline(rig.program(probe, {per_material<Surface>("surface", surface_route),
                                            per_draw<Object>("object", GetParam())}));
  }

  static std::uint64_t calls(std::uint64_t if_batched, std::uint64_t if_not) {
    return GetParam() == Route::batch ? if_batched : if_not;
  }
};

INSTANTIATE_TEST_SUITE_P(On, Routes, testing::ValuesIn(every_route), route_name);

TEST_P(Routes, ABlockIsReadInTheVertexStageTheFragmentStageOrBoth) {
  Rig rig;
  for (const ReadIn read_in : {ReadIn::vertex, ReadIn::fragment, ReadIn::both}) {
    const Picture picture = rig.batch(object_pipeline(rig, read_in), [](auto& batch) {
      for (std::uint32_t i = 0; i < 100; ++i) batch.draw(triangle, numbered(i));
    });
    expect_numbered(picture, 100, 2);
    EXPECT_EQ(picture.counts().draws, 100);
    EXPECT_EQ(picture.counts().draw_calls, calls(1, 100));
  }
}

TEST_P(Routes, OutsideABatchEachDrawIsRecordedAtOnce) {
  Rig rig;
  const Pipeline pipeline = object_pipeline(rig);
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer cmd) {
    pipeline.use_in(pass);
    for (std::uint32_t i = 0; i < 4; ++i) {
      const VkRect2D scissor{{static_cast<int>(i % 2), 0}, {1, Picture::height}};
      vkCmdSetScissor(cmd, 0, 1, &scissor);
      pass.draw(triangle, numbered(i));
    }
  });
  EXPECT_EQ(picture.row(2, 2), (Row{numbered(2).value, undrawn}));
  EXPECT_EQ(picture.row(3, 2), (Row{undrawn, numbered(3).value}));
  EXPECT_EQ(picture.counts().draw_calls, 4);
}

TEST_P(Routes, RunsOfDifferentMeshesBecomeOneIndirectDrawWhereTheDeviceCan) {
  for (const DeviceKind kind :
       {DeviceKind::full, DeviceKind::no_multi_draw, DeviceKind::no_first_instance}) {
    Rig rig({}, kind);
    // 30 runs of indexed meshes, then 20 of plain ones, with two draws in each run.
    const Picture picture = rig.batch(object_pipeline(rig), [](auto& batch) {
      for (std::uint32_t i = 0; i < 100; ++i) {
        const std::uint32_t first = i / 2 % 5 * 3;
        batch.draw(i < 60 ? Mesh::indexed(3, first, 6) : Mesh::vertices(3, first), numbered(i));
      }
    });
    expect_numbered(picture, 100, 2);
    EXPECT_EQ(picture.counts().draw_calls, calls(kind == DeviceKind::full ? 2 : 50, 100));
  }
}

TEST_P(Routes, MergedDrawsKeepTheirOwnVertices) {
  Rig rig;
  const Probe probe{object_block, "object.row", {"vec4(gl_VertexIndex / 3)"}, ReadIn::vertex};
  const Pipeline pipeline =
      rig.pipeline(rig.program(probe, {per_draw<Object>("object", GetParam())}));
  const Picture picture = rig.batch(pipeline, [](auto& batch) {
    batch.draw(Mesh::indexed(3, 30), numbered(0));
    batch.draw(Mesh::indexed(3, 30, -9), numbered(1));
    batch.draw(Mesh::indexed(0), numbered(2));
    batch.draw(Mesh::vertices(3, 12), numbered(3));
  });
  EXPECT_EQ(picture.row(0), (Row{{10, 10, 10, 10}}));
  EXPECT_EQ(picture.row(1), (Row{{7, 7, 7, 7}}));
  EXPECT_EQ(picture.row(2), (Row{undrawn}));
  EXPECT_EQ(picture.row(3), (Row{{4, 4, 4, 4}}));
}

TEST_P(Routes, DrawsOutgrowManyPagesAndFramesReuseThem) {
  Rig rig({.memory = {.first_page_bytes = 512, .largest_page_bytes = 512}});
  const Pipeline pipeline = object_pipeline(rig);
  for (const std::uint32_t draws : {64U, 7U, 64U, 200U}) {
    const Picture picture = rig.batch(pipeline, [&](auto& batch) {
      for (std::uint32_t i = 0; i < draws; ++i)
        batch.draw(Mesh::indexed(3, i % 3 * 3), numbered(i));
    });
    expect_numbered(picture, draws, 2);
  }
  const bool needs_pages = GetParam() != Route::push && GetParam() != Route::inline_block;
  EXPECT_EQ(rig.context().statistics().pages > 10, needs_pages);
}

TEST_P(Routes, ThousandsOfDrawsKeepTheirOrderAndARepeatedFrameWritesNoSet) {
  Rig rig;
  const Pipeline pipeline = object_pipeline(rig);
  const auto draw_all = [](auto& batch) {
    for (std::uint32_t i = 0; i < 2500; ++i) batch.draw(Mesh::indexed(3, i % 7 * 3), numbered(i));
  };
  expect_numbered(rig.batch(pipeline, draw_all), 2500, 2);
  // At this alignment the first frame takes several pages, and the second puts the largest first.
  if (rig.context().limits().uniform.alignment == 256) rig.batch(pipeline, draw_all);
  const Picture again = rig.batch(pipeline, draw_all);
  expect_numbered(again, 2500, 2);
  // An inline value is the set's own contents, so each takes a write.
  EXPECT_EQ(again.counts().set_writes, GetParam() == Route::inline_block ? 2500 : 0);
}

TEST_P(Routes, AMaterialsValueChangesWithinARun) {
  Rig rig;
  const Pipeline pipeline = surface_pipeline(rig);
  const auto surface = [](std::uint32_t i) { return Surface{numbered(i / 10).value}; };
  const Picture as_argument = rig.batch(pipeline, [&](auto& batch) {
    for (std::uint32_t i = 0; i < 30; ++i) batch.draw(triangle, surface(i), numbered(i));
  });
  const Picture by_set = rig.batch(pipeline, [&](auto& batch) {
    for (std::uint32_t i = 0; i < 30; ++i) {
      batch.set(surface(i));
      batch.set("object", numbered(i));
      batch.draw(triangle);
    }
  });
  for (const Picture& picture : {as_argument, by_set}) {
    for (std::uint32_t i = 0; i < 30; ++i) {
      EXPECT_EQ(picture.row(i, 2), (Row{numbered(i).value, surface(i).tint}));
    }
    EXPECT_EQ(picture.counts().draw_calls, calls(1, 30));
  }
}

TEST_P(Routes, AMaterialInTheRecordEndsNoRun) {
  Rig rig;
  const Picture picture = rig.batch(surface_pipeline(rig, Route::batch), [&](auto& batch) {
    for (std::uint32_t i = 0; i < 30; ++i) {
      batch.draw(triangle, numbered(i), Surface{numbered(100 + i).value});
    }
  });
  for (std::uint32_t i = 0; i < 30; ++i) {
    EXPECT_EQ(picture.row(i, 2), (Row{numbered(i).value, numbered(100 + i).value}));
  }
  EXPECT_EQ(picture.counts().draw_calls, calls(1, 30));
}

TEST_P(Routes, AnArgumentHoldsForItsDrawAlone) {
  Rig rig;
  const Picture picture = rig.batch(surface_pipeline(rig), [&](auto& batch) {
    batch.set(Surface{{1, 1, 1, 1}});
    batch.set(numbered(5));
    batch.draw(triangle, numbered(0), Surface{{2, 2, 2, 2}});
    batch.draw(triangle, numbered(1));
    batch.draw(triangle, numbered(2));
    batch.draw(triangle);
  });
  EXPECT_EQ(picture.row(0, 2), (Row{numbered(0).value, {2, 2, 2, 2}}));
  EXPECT_EQ(picture.row(2, 2), (Row{numbered(2).value, {1, 1, 1, 1}}));
  EXPECT_EQ(picture.row(5, 2), (Row{numbered(5).value, {1, 1, 1, 1}}));
}

TEST_P(Routes, ScissorsAndTheHostsCommandsKeepTheirPlaceInABatch) {
  Rig rig;
  const Pipeline pipeline = object_pipeline(rig);
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer cmd) {
    pass.batch([&](vk::Batch& batch) {
      pipeline.use_in(batch);
      batch.draw(triangle, numbered(0));
      batch.scissor({{1, 0}, {1, Picture::height}});
      batch.draw(triangle, numbered(1));
      batch.flush();
      const VkRect2D left{{0, 0}, {1, Picture::height}};
      vkCmdSetScissor(cmd, 0, 1, &left);
      batch.draw(triangle, numbered(2));
      batch.scissor({{1, 0}, {1, Picture::height}});
      batch.draw(triangle, numbered(3));
    });
  });
  EXPECT_EQ(picture.row(0, 2), Row(2, numbered(0).value));
  EXPECT_EQ(picture.row(1, 2), (Row{undrawn, numbered(1).value}));
  EXPECT_EQ(picture.row(2, 2), (Row{numbered(2).value, undrawn}));
  EXPECT_EQ(picture.row(3, 2), (Row{undrawn, numbered(3).value}));
}

TEST_P(Routes, ADrawWithoutItsValueDoesNotHappen) {
  Rig rig;
  const Pipeline pipeline = object_pipeline(rig);
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
    pipeline.use_in(pass);
    pass.batch([](auto& batch) {
      batch.draw(triangle, numbered(0));
      batch.draw(triangle, numbered(1));
      batch.draw(triangle);
      batch.draw(triangle, numbered(2));
    });
  });
  expect_error(picture.finished, ErrorCode::missing_value, {"'object'", "Object"});
  expect_numbered(picture, 3, 2);
}

TEST_P(Routes, AFamilySharesValuesThoughEachProgramDeclaresAPart) {
  Rig rig;
  const Probe full{object_block + surface_block, "object.row", {"object.value", "surface.tint"}};
  const Probe part{"layout(set = 1, binding = 0) uniform Other { int first; } object;",
                   "object.first",
                   {"vec4(9)"},
                   ReadIn::vertex};
  const auto programs = value_of(rig.family(
      {part, full}, {per_material<Surface>("surface"), per_draw<Object>("object", GetParam())}));
  EXPECT_EQ(programs[0].layout(), programs[1].layout());
  const Pipeline first = rig.pipeline(programs[0]);
  const Pipeline second = rig.pipeline(programs[1]);

  const Picture picture = rig.batch(first, [&](auto& batch) {
    batch.draw(triangle, numbered(0));  // It reads no surface, so it needs none.
    batch.set(Surface{{1, 2, 3, 4}});
    second.use_in(batch);
    batch.draw(triangle, numbered(1));
    first.use_in(batch);
    batch.draw(triangle, numbered(2));
  });
  EXPECT_EQ(picture.row(0), (Row{{9, 9, 9, 9}}));
  EXPECT_EQ(picture.row(1, 2), (Row{numbered(1).value, {1, 2, 3, 4}}));
  EXPECT_EQ(picture.row(2), (Row{{9, 9, 9, 9}}));
}

TEST_P(Routes, ProgramsOfTwoFamiliesTakeTurns) {
  Rig rig;
  const Pipeline with_surface = surface_pipeline(rig);
  const Pipeline without = object_pipeline(rig);
  const Picture picture = rig.batch(with_surface, [&](auto& batch) {
    batch.set(Surface{{1, 2, 3, 4}});
    for (std::uint32_t i = 0; i < 8; ++i) {
      (i / 2 % 2 == 0 ? with_surface : without).use_in(batch);
      batch.draw(triangle, numbered(i));
    }
  });
  expect_numbered(picture, 8);
  EXPECT_EQ(picture.row(5, 2), (Row{numbered(5).value, {1, 2, 3, 4}}));
}

}  // namespace
}  // namespace ferry::test::routes_test
