// One type is one type in every shared library, and what a library made outlives it.
#include <dlfcn.h>

#include "linked/game.hpp"
#include "strict/rig.hpp"

namespace ferry::test::libraries_test {
namespace {

class Library {
 public:
  explicit Library(int version)
      : path_(FERRY_GAMES "/libgame" + std::to_string(version) + ".so"),
        handle_(dlopen(path_.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() {
    dlclose(handle_);
    // The preset `sanitize` preloads a library that keeps all others loaded.
    if (std::getenv("LD_PRELOAD") != nullptr) return;
    EXPECT_EQ(dlopen(path_.c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr) << "it is still loaded";
  }

  const game::Calls* operator->() const {
    return static_cast<const game::Calls*>(dlsym(handle_, "game_calls"));
  }

 private:
  std::string path_;
  void* handle_;
};

std::vector<ShaderCode> code(std::size_t version) {
  const auto stages = [](std::uint32_t size) {
    return compile_stages(
        {{uniform_block("camera", {0, 0}, 8), uniform_block("object", object_slot, size)},
         {id_list("list", {0, 1}), uniform_block("material", material_slot, size)}});
  };
  static const std::array versions{stages(8), stages(44)};
  return {versions.at(version).begin(), versions.at(version).end()};
}

/// Version 1 of the library makes these, and is unloaded before each test.
class Libraries : public testing::Test {
 protected:
  Libraries() {
    const Library first(1);
    pipeline = rig.pipeline(value_of(first->program(rig.context(), code(0))));
    material = value_of(first->material(rig.context(), pipeline->program, 2));
    table = value_of(first->table(rig.context(), pipeline->program, 3, row));
  }

  /// Draws the table's row, and then calls `more`.
  Outcome frame(const Rig::Body& more) {
    return rig.record(rig.begin_frame(), [&](vk::Recorder& pass) {
      pass.upload(*table);
      pipeline->use(pass);
      pass.set(game::Camera{1});
      pass.set(Ids{4, 5});
      pass.set(material);
      pass.draw(triangle, (*table)[row]);
      more(pass);
    });
  }

  Rig rig{bindless_device()};
  std::optional<Pipeline> pipeline;
  vk::Material material;
  std::optional<vk::AnyTable> table;
  RowHandle row;
};

TEST_F(Libraries, WhatOneMadeServesOnceItIsUnloaded) {
  for (int reloads = 0; reloads < 2; ++reloads) {
    const Outcome seen = frame([](auto&) {});
    value_of(seen.result);
    EXPECT_EQ(ids_in(seen, "camera"), Ids{1});
    EXPECT_EQ(ids_in(seen, "material"), Ids{2});
    EXPECT_EQ(ids_in(seen, "object"), Ids{3});
    EXPECT_EQ(words_in(seen.draws.at(0), "list"), (Ids{4, 5}));
    EXPECT_NE(value_of(material.dump("material")).find("last"), std::string::npos);
    pipeline = rig.pipeline(value_of(rig.context().reload(pipeline->program, code(1))));
  }
  expect_error(frame([](auto& pass) { pass.set(Tint{1}); }).result, ErrorCode::not_found,
               {"'object' takes Own"});
}

TEST_F(Libraries, OneThatIsLoadedAgainHasTheSameTypes) {
  const Library changed(2);  // It takes the addresses that the first had.
  const Library again(1);
  value_of(again->edit(material, 6));
  const Outcome seen = frame([&](vk::Recorder& pass) {
    again->set_camera(pass, 7);
    again->draw(pass, 8);
    changed->set_camera(pass, 9);
    again->draw(pass, 10);
  });
  value_of(seen.result);
  EXPECT_EQ(ids_in(seen, "camera"), (Ids{1, 7, 9}));
  EXPECT_EQ(ids_in(seen, "material"), (Ids{6, 6, 6}));
  EXPECT_EQ(ids_in(seen, "object"), (Ids{3, 8, 10}));
}

TEST_F(Libraries, AStructThatChangedIsRefusedUntilItsProgramIsMadeAgain) {
  const Library changed(2);
  const Outcome refused = frame([&](vk::Recorder& pass) { changed->draw(pass, 6); });
  expect_error(refused.result, ErrorCode::not_found, {"has changed"});
  EXPECT_EQ(ids_in(refused, "object"), Ids{3});
  expect_error(changed->edit(material, 6), ErrorCode::not_found, {"has changed"});
  RowHandle new_row;
  expect_error(changed->table(rig.context(), pipeline->program, 6, new_row),
               ErrorCode::type_mismatch);

  pipeline = rig.pipeline(value_of(changed->program(rig.context(), code(0))));
  material = value_of(changed->material(rig.context(), pipeline->program, 7));
  const Outcome stale = frame([](auto&) {});
  expect_error(stale.result, ErrorCode::not_found, {"table 'object'", "has changed"});
  EXPECT_TRUE(stale.draws.empty());

  table = value_of(changed->table(rig.context(), pipeline->program, 8, row));
  const Outcome seen = frame([&](vk::Recorder& pass) { changed->draw(pass, 9); });
  EXPECT_EQ(ids_in(seen, "material"), (Ids{7, 7}));
  EXPECT_EQ(ids_in(seen, "object"), (Ids{8, 9}));
}

}  // namespace
}  // namespace ferry::test::libraries_test
