// Shaders that draw the values they receive, so that a test can read them back.
#pragma once

#include <string>
#include <vector>

namespace ferry::test {

enum class ReadIn { vertex, fragment, both };

/// Each draw covers the target with one triangle, from any three vertices in a row, and keeps one
/// row of it. Pixel i of that row is values[i].
struct Probe {
  /// GLSL for the stages that read.
  std::string declarations;
  /// An int expression.
  std::string row;
  /// vec4 expressions. With ReadIn::both, the stages take turns.
  std::vector<std::string> values;
  ReadIn read_in = ReadIn::both;

  [[nodiscard]] std::string vertex_source() const;
  [[nodiscard]] std::string fragment_source() const;
  /// Writes the same pixels into the storage block `canvas`, of set 3, whose rows are `width` long.
  [[nodiscard]] std::string compute_source(unsigned width) const;
};

}  // namespace ferry::test
