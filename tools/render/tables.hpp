// What lasts from frame to frame, in ferry's tables. Each frame sets only the rows that changed,
// and only those travel. `AnyTable` is the API's.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <ferry/plan/declaration.hpp>
#include <ferry/resources/table.hpp>

#include "host/failure.hpp"
#include "render/values.hpp"
#include "scene/draw_list.hpp"

namespace ferry::tool::render {

template <class Table, class T>
void set_if_changed(Table& table, RowHandle row, const T& value) {
  if (host::value_or_throw(table.get(row)) != value) host::throw_if_failed(table.set(row, value));
}

/// A table that a shader reads as an array, in which each value keeps its index.
template <class AnyTable, class T>
class ArrayTable {
 public:
  ArrayTable(const auto& context, const auto& program, const char* name, std::span<const T> values)
      : name_(name), table_(host::value_or_throw(context.template table<T>(program, name))) {
    rows_.reserve(values.size());
    for (const T& value : values) rows_.push_back(host::value_or_throw(table_.insert(value)));
    if (values.empty()) host::value_or_throw(table_.insert({}));  // an empty one can't be bound
  }

  /// Takes as many values as it was made with.
  void assign(std::span<const T> values) {
    for (std::size_t i = 0; i < rows_.size(); ++i) set_if_changed(table_, rows_[i], values[i]);
  }
  [[nodiscard]] AnyTable& table() { return table_; }
  void bind(auto& commands) const { commands.bind(name_, table_); }

 private:
  const char* name_;
  TypedRows<AnyTable, T> table_;
  std::vector<RowHandle> rows_;
};

/// A scene's objects and lights.
template <class AnyTable>
class SceneTables {
 public:
  SceneTables(const auto& context, const auto& program, const scene::Pose& start)
      : objects_(host::value_or_throw(context.template table<Object>(program, "object"))),
        lights_(context, program, "Lights", start.lights()),
        things_(start.objects().size()) {
    const auto add = [&](std::uint32_t index) {
      const scene::Object& object = start.objects()[index];
      things_[index] = {mesh_of(start.scene(), object),
                        host::value_or_throw(objects_.insert(object_of(object)))};
    };
    // In the order of drawing, because neighbouring rows of one mesh merge into one draw.
    for (const scene::DrawRun& run : scene::draw_list(start, {})) {
      for (const std::uint32_t index : run.objects) add(index);
    }
    for (std::uint32_t index = 0; index < things_.size(); ++index) {
      if (start.is_hidden(index)) add(index);
    }
  }

  /// Calls `upload` with each table.
  void follow(const scene::Pose& pose, const auto& upload) {
    for (const scene::Mover& mover : pose.scene().motion.movers) {
      set_if_changed(objects_, things_[mover.object].row, object_of(pose.objects()[mover.object]));
    }
    lights_.assign(pose.lights());
    upload(objects_);
    upload(lights_.table());
  }

  [[nodiscard]] const Mesh& mesh(std::uint32_t object) const { return things_[object].mesh; }
  [[nodiscard]] auto row(std::uint32_t object) const { return objects_[things_[object].row]; }
  void bind_lights(auto& commands) const { lights_.bind(commands); }

 private:
  struct Thing {
    Mesh mesh;
    RowHandle row;
  };

  TypedRows<AnyTable, Object> objects_;
  ArrayTable<AnyTable, scene::Light> lights_;
  std::vector<Thing> things_;  // in the scene's order
};

/// All that deform.comp reads.
template <class AnyTable>
class DeformTables {
 public:
  DeformTables(const auto& context, const auto& program, const scene::Pose& start)
      : stretches_(context, program, "Stretches", stretches_of(start.scene().motion)),
        vertices_(context, program, "Vertices", start.scene().motion.vertices),
        influences_(context, program, "Influences", start.scene().motion.influences),
        displacements_(context, program, "Displacements", start.scene().motion.displacements),
        joints_(context, program, "Joints", start.joints()),
        weights_(context, program, "Weights", start.weights()) {}

  /// Calls `upload` with each table that changed, and says whether any did.
  bool follow(const scene::Pose& pose, const auto& upload) {
    joints_.assign(pose.joints());
    weights_.assign(pose.weights());
    bool changed = false;
    for_each([&](auto& array) {
      if (!array.table().pending()) return;
      upload(array.table());
      changed = true;
    });
    return changed;
  }

  /// `output` is the API's Buffer, with room for every deformed scene::Vertex.
  void dispatch(auto& recorder, const auto& output) {
    for_each([&](const auto& array) { array.bind(recorder); });
    recorder.bind("Deformed", output);
    recorder.dispatch(groups_for(stretches_.table().size()));
  }

 private:
  void for_each(const auto& visit) {
    visit(stretches_);
    visit(vertices_);
    visit(influences_);
    visit(displacements_);
    visit(joints_);
    visit(weights_);
  }

  ArrayTable<AnyTable, Stretch> stretches_;
  ArrayTable<AnyTable, scene::ShapeVertex> vertices_;
  ArrayTable<AnyTable, scene::Influence> influences_;
  ArrayTable<AnyTable, scene::Displacement> displacements_;
  ArrayTable<AnyTable, glm::mat4> joints_;
  ArrayTable<AnyTable, float> weights_;
};

}  // namespace ferry::tool::render
