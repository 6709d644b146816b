#version 450
#extension GL_GOOGLE_include_directive : require
// A material of 64 bytes and one texture.
#define FRAGMENT
#include "slots.glsl"

#ifdef PATH_bindless
struct Material { vec4 layers[4]; uint albedo_index; };
layout(MATERIAL_SLOT, std430) readonly buffer Materials { Material materials[]; };
Material surface = materials[indices.y];
#define albedo textures[nonuniformEXT(surface.albedo_index)]
#else
layout(MATERIAL_SLOT) uniform Surface { vec4 layers[4]; } surface;
layout(TEXTURE_SLOT(0)) uniform sampler2D albedo;
#endif

// shaders.cpp puts each pipeline's number in place of this word, so a wrong pipeline shows.
layout(constant_id = 0) const uint pipeline = 0x5eed5eedu;

layout(location = 0) in vec4 shaded;
layout(location = 0) precise out vec4 pixel;

void main() {
  // This is the checksum of surface.glsl.
  vec4 sum = surface.layers[0] + 3 * surface.layers[1] + 5 * surface.layers[2] + 7 * surface.layers[3];
  vec3 tint = fract(sum.rgb + sum.a + float(pipeline) / 32);
  pixel = vec4(0.4 * tint + 0.6 * shaded.rgb * texture(albedo, gl_FragCoord.xy / 8).rgb, 1);
}
