#version 450
#extension GL_GOOGLE_include_directive : require
#define LAYERS 12
#include "surface.glsl"
