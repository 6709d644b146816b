#include "vulkan/probe.hpp"

#include <fmt/core.h>

namespace ferry::test {
namespace {

bool in_vertex(ReadIn read_in, std::size_t value) {
  return read_in == ReadIn::vertex || (read_in == ReadIn::both && value % 2 == 0);
}

}  // namespace

std::string Probe::vertex_source() const {
  const bool reads = read_in != ReadIn::fragment;
  std::string outputs;
  std::string body;
  if (reads) {
    outputs = "layout(location = 0) flat out int kept_row;\n";
    body = fmt::format("kept_row = {};\n", row);
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!in_vertex(read_in, i)) continue;
    outputs += fmt::format("layout(location = {}) flat out vec4 value{};\n", i + 1, i);
    body += fmt::format("value{} = {};\n", i, values[i]);
  }
  return fmt::format(R"(#version 460
{}
{}
void main() {{
  int corner = gl_VertexIndex % 3;
  gl_Position = vec4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1);
  {}
}})",
                     reads ? declarations : "", outputs, body);
}

std::string Probe::fragment_source() const {
  const bool row_is_input = read_in != ReadIn::fragment;
  std::string inputs = row_is_input ? "layout(location = 0) flat in int kept_row;\n" : "";
  std::string body;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool is_input = in_vertex(read_in, i);
    if (is_input) inputs += fmt::format("layout(location = {}) flat in vec4 value{};\n", i + 1, i);
    body += fmt::format("if (int(gl_FragCoord.x) == {}) pixel = {};\n", i,
                        is_input ? fmt::format("value{}", i) : values[i]);
  }
  return fmt::format(R"(#version 460
{}
{}
layout(location = 0) out vec4 pixel;
void main() {{
  pixel = vec4(0);
  {}
  if (int(gl_FragCoord.y) != {}) discard;
}})",
                     read_in != ReadIn::vertex ? declarations : "", inputs, body,
                     row_is_input ? "kept_row" : row);
}

std::string Probe::compute_source(unsigned width) const {
  std::string body;
  for (std::size_t i = 0; i < values.size(); ++i) {
    body += fmt::format("canvas.pixels[({}) * {} + {}] = {};\n", row, width, i, values[i]);
  }
  return fmt::format(R"(#version 460
{}
layout(set = 3, binding = 0) writeonly buffer Canvas {{ vec4 pixels[]; }} canvas;
void main() {{
  {}
}})",
                     declarations, body);
}

}  // namespace ferry::test
