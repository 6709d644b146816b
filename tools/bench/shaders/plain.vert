#version 450
#extension GL_GOOGLE_include_directive : require
#include "place.glsl"
#include "object.glsl"

void main() { place(object.model, object.color); }
