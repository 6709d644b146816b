#pragma once

#include "strict/rig.hpp"

namespace ferry::test {

/// A table whose rows have the ids from 0, and a list that starts empty.
struct ListedRows {
  ListedRows(const Rig& rig, Pipeline drawer, std::uint32_t count = 0)
      : pipeline(std::move(drawer)),
        table(value_of(rig.context().table<Object>(pipeline.program, "object"))),
        list(value_of(rig.context().draw_list(pipeline.program, table))) {
    for (std::uint32_t id = 0; id < count; ++id) rows.push_back(value_of(table.insert({id})));
  }

  void add(std::uint32_t row, const vk::Material& material = {}, const Mesh& mesh = triangle) {
    draws.push_back(value_of(list.insert(mesh, rows[row], material)));
  }
  /// Adds a row and a draw of it. Neighbouring draws have different meshes.
  void append(const vk::Material& material = {}) {
    const std::uint32_t id = table.size();
    rows.push_back(value_of(table.insert({id})));
    add(id, material, Mesh::vertices(3, id % 2));
  }
  [[nodiscard]] Rig::Body body() {
    return [this](vk::Recorder& pass) {
      pass.upload(list);
      pipeline.use(pass);
      pass.draw(list);
    };
  }

  Pipeline pipeline;
  vk::Table<Object> table;
  vk::DrawList list;
  std::vector<RowHandle> rows;
  std::vector<vk::DrawHandle> draws;
};

}  // namespace ferry::test
