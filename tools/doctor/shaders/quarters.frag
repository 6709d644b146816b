#version 450

// The colours of the four quarters of an 8x8 picture.
layout(set = 0, binding = 0) uniform Quarters { vec4 colors[4]; } quarters;
layout(location = 0) out vec4 color;

// The indices are constants, or the block could not be push constants.
void main() {
  bvec4 right = bvec4(gl_FragCoord.x > 4);
  color = mix(mix(quarters.colors[0], quarters.colors[1], right),
              mix(quarters.colors[2], quarters.colors[3], right), bvec4(gl_FragCoord.y > 4));
}
