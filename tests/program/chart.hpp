// One scene that holds a small panel for each feature, so that one run of the program draws all.
#pragma once

#include <string>
#include <vector>

#include "program/program.hpp"

namespace ferry::test {

/// Panels in a grid before a black wall. Each has coordinates of its own, from -1 to 1.
class Chart {
 public:
  Chart();

  [[nodiscard]] std::string glb() const { return gltf_.glb(); }
  [[nodiscard]] const Gltf& gltf() const { return gltf_; }
  /// The colour at a point of a panel, in a square picture of the chart.
  [[nodiscard]] Rgb at(const Picture& picture, const std::string& panel, float x = 0,
                       float y = 0) const;

 private:
  void add_color_panels();
  void add_texture_panels();
  void add_geometry_panels();
  void add_lit_panels();
  void add_normal_panels();

  /// A node that draws `primitive` with `material`, and has the properties of `node`.
  json shape(json primitive, const json& material, json node = json::object());
  json square(const json& material, const json& node = json::object());
  void panel(const std::string& name, const std::vector<json>& nodes);

  Gltf gltf_;
  std::vector<std::string> panels_;
};

}  // namespace ferry::test
