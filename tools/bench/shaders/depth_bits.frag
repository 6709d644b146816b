#version 450
// Each pixel has all the bits of one depth of a shadow map.

layout(set = 0, binding = 0) uniform sampler2D map;
layout(location = 0) out vec4 pixel;

void main() { pixel = unpackUnorm4x8(floatBitsToUint(texelFetch(map, ivec2(gl_FragCoord.xy), 0).r)); }
