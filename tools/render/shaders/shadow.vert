#version 450
#extension GL_GOOGLE_include_directive : require
#include "shadow.glsl"

void main() { gl_Position = seen_from_sun(); }
