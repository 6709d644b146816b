#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

struct Light { vec3 position; float range; vec3 colour; };
struct Wide { double sum; float count; };
layout(buffer_reference) buffer Node { float value; };

layout(set = 0, binding = 0) uniform Scene {
  float near;
  mat3 normal;
  layout(row_major) mat2x3 skew;
  float weights[3];
  vec2 grid[2][2];
  Light Light;
  bool linux;
  int errno;
  uint new, new_, EOF;
} scene;

layout(set = 0, binding = 1, scalar) buffer Sizes {
  uint8_t byte;
  i16vec3 shorts;
  float16_t half_;
  Wide wide;
  float after;
  dmat2 precise_;
  Node node;
  uint64_t big;
} sizes;

layout(set = 0, binding = 2) buffer Lights { uint count; Light lights[]; };
layout(set = 0, binding = 3, std140) buffer Samples { float samples[]; };
layout(set = 1, binding = 0) uniform sampler2D textures[];
layout(set = 1, binding = 1, rgba8) uniform image2D images[2][3];

void main() { sizes.after = scene.near + textureLod(textures[count], vec2(0), 0).x; }
