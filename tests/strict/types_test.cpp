// A value reaches only the block that was declared with its own type, and a row only its table's.
#include <gmock/gmock.h>

#include "strict/namesake.hpp"

namespace ferry::test::types_test {

#define FERRY_TEST_LOOK_ALIKE \
  struct Light {              \
    std::uint32_t id;         \
    std::uint32_t last = ~id; \
  };                          \
  FERRY_FIELDS(Light, id, last)

namespace sun {
FERRY_TEST_LOOK_ALIKE;
}
namespace moon {
FERRY_TEST_LOOK_ALIKE;
}
namespace sun::moon {
FERRY_TEST_LOOK_ALIKE;
}

template <class Tag, int Number = 0>
struct Tagged {
  std::uint32_t id;
  std::uint32_t last = ~id;
};
template <class Tag, int Number>
FERRY_FIELDS((Tagged<Tag, Number>), id, last);

namespace {

struct Local {
  std::uint32_t id;
  std::uint32_t last = ~id;
};
FERRY_FIELDS(Local, id, last);

const Shaders two_blocks{{uniform_block("a", {0, 0}, 8), uniform_block("b", {1, 0}, 8)}};

/// The first two types are declared, and the third is not.
template <class Types>
class LookAlikes : public testing::Test {};
using Triples = testing::Types<std::tuple<sun::Light, moon::Light, sun::moon::Light>,
                               std::tuple<Tagged<int>, Tagged<unsigned>, Tagged<const int>>,
                               std::tuple<Tagged<int, 1>, Tagged<int, -1>, Tagged<int>>,
                               std::tuple<Tagged<sun::Light>, Tagged<moon::Light>, Tagged<Local>>>;
TYPED_TEST_SUITE(LookAlikes, Triples, );

TYPED_TEST(LookAlikes, EachReachOnlyTheirOwnBlock) {
  using A = std::tuple_element_t<0, TypeParam>;
  using B = std::tuple_element_t<1, TypeParam>;
  using Stranger = std::tuple_element_t<2, TypeParam>;
  for (const auto declare_b : {per_draw<B>, per_material<B>, per_frame<B>}) {
    Rig rig(bindless_device());
    const Pipeline pipeline =
        rig.program(two_blocks, {per_draw<A>("a"), declare_b("b", Route::automatic)});
    auto material = value_of(rig.context().material(pipeline.program, {}, B{9}));
    const Outcome seen = rig.frame([&](vk::Recorder& pass) {
      pipeline.use(pass);
      pass.batch([&](vk::Batch& batch) {
        batch.set(A{1});
        batch.set(B{2});
        batch.draw(triangle);
        batch.draw(triangle, A{3});
        batch.draw(triangle, B{4});
        batch.draw(triangle, B{6}, A{5});
        batch.draw_each(triangle, std::array{B{7}, B{8}});
        batch.draw(triangle, material);
      });
    });
    EXPECT_EQ(ids_in(seen, "a"), (Ids{1, 3, 1, 5, 1, 1, 1}));
    EXPECT_EQ(ids_in(seen, "b"), (Ids{2, 2, 4, 6, 7, 8, 9}));

    const auto refuses = [&](ErrorCode code, const Rig::Body& mistake) {
      const Outcome refused = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
        pipeline.use(pass);
        pass.set(B{2});
        pass.draw(triangle, A{1});
        mistake(pass);
        pass.draw(triangle, A{1});
      });
      expect_error(refused.result, code);
      EXPECT_EQ(refused.draws.size(), 1U);
    };
    refuses(ErrorCode::not_found, [](auto& pass) { pass.draw(triangle, Stranger{3}); });
    refuses(ErrorCode::not_found, [](auto& pass) { pass.set(Stranger{3}); });
    refuses(ErrorCode::type_mismatch, [](auto& pass) { pass.set("a", B{3}); });
    expect_error(material.set(Stranger{3}), ErrorCode::not_found);
    expect_error(material.set("b", A{3}), ErrorCode::type_mismatch);
    expect_error(material.template get<A>(), ErrorCode::missing_value);
    expect_error(rig.context().table<B>(pipeline.program, "a"), ErrorCode::type_mismatch);
  }
}

TEST(UnnamedNamespaces, OfTwoSourceFilesHaveDistinctTypes) {
  Rig rig;
  const Pipeline both = rig.program(two_blocks, {per_draw<Local>("a"), declare_namesake("b")});
  auto material = value_of(rig.context().material(both.program, {}));
  value_of(set_namesake(material, 5));
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    both.use(pass);
    pass.set(Local{1});
    set_namesake(pass, 2);
    pass.draw(triangle, Local{3});
    draw_namesake(pass, 4);
    pass.draw(triangle, material);
  });
  EXPECT_EQ(ids_in(seen, "a"), (Ids{3, 1, 1}));
  EXPECT_EQ(ids_in(seen, "b"), (Ids{2, 4, 5}));

  const Pipeline one = rig.program({{uniform_block("a", {0, 0}, 8)}}, {per_draw<Local>("a")});
  const Outcome refused = rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
    one.use(pass);
    pass.draw(triangle, Local{1});
    draw_namesake(pass, 2);
  });
  expect_error(refused.result, ErrorCode::not_found, {"another source file"});
  EXPECT_EQ(ids_in(refused, "a"), Ids{1});
}

using TwoBlocksOfOneType = testing::TestWithParam<Route>;
INSTANTIATE_TEST_SUITE_P(On, TwoBlocksOfOneType, testing::ValuesIn(every_route), route_name);

TEST_P(TwoBlocksOfOneType, EachTakeOnlyTheRowsOfTheirOwnTable) {
  for (const auto declare_b : {per_draw<Tint>, per_material<Tint>, per_frame<Tint>}) {
    Rig rig(bindless_device());
    const std::vector blocks{per_draw<Tint>("a", GetParam()), declare_b("b", Route::automatic)};
    const Pipeline maker = rig.program(two_blocks, blocks);
    auto for_a = value_of(rig.context().table<Tint>(maker.program, "a"));
    auto for_b = value_of(rig.context().table<Tint>(maker.program, "b"));
    const RowHandle a = value_of(for_a.insert({3}));
    const RowHandle b = value_of(for_b.insert({4}));
    auto list = value_of(rig.context().draw_list(maker.program, for_b));
    value_of(list.insert(triangle, b));
    // Another family finds each table's block by its name.
    for (const Pipeline& pipeline : {maker, rig.program(two_blocks, blocks)}) {
      const Outcome seen = rig.frame([&](vk::Recorder& pass) {
        pass.upload(for_a);
        pass.upload(list);
        pipeline.use(pass);
        pass.set("a", Tint{1});
        pass.set("b", Tint{2});
        pass.batch([&](vk::Batch& batch) {
          batch.draw(triangle, for_a[a]);
          batch.draw(triangle, for_b[b]);
          batch.draw(triangle, for_b[b], for_a[a]);
          batch.draw(list);
          batch.draw(triangle);
        });
      });
      EXPECT_EQ(ids_in(seen, "a"), (Ids{3, 1, 3, 1, 1}));
      EXPECT_EQ(ids_in(seen, "b"), (Ids{2, 4, 4, 4, 2}));
    }
  }
}

}  // namespace
}  // namespace ferry::test::types_test
