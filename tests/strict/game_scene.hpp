// What a Game has made, and the ids that its shaders must read from each part.
#pragma once

#include "strict/game.hpp"

namespace ferry::test {

struct Game::Picker {
  static constexpr std::uint32_t blocks = 3;

  Drawer drawer;
  vk::SetLayout layout;
  vk::BlockArray<Tint> array;
  vk::Table<Tint> tints;
  RowHandle tint;
  std::uint32_t tint_id = 0;
};

struct Game::Scene {
  struct Row {
    RowHandle handle;
    std::uint32_t id;
  };
  struct Listed {
    vk::DrawHandle handle;
    Mesh mesh;
    Look look;
  };
  /// Draw i has row i of the scene.
  struct List {
    vk::DrawList list;
    std::vector<Listed> draws = {};
  };

  Routes routes;
  /// The newest is last.
  std::vector<Drawer> drawers = {};
  std::size_t version = 0;
  ParameterId object = {};
  std::optional<vk::Table<Object>> table = {};
  std::vector<Row> rows = {};
  std::vector<Look> looks = {};
  /// The draws of the second have one material, so that one indirect call can make them.
  std::vector<List> lists = {};
  std::optional<vk::GpuDrawList> picked = {};
};

}  // namespace ferry::test
