#version 450
#extension GL_GOOGLE_include_directive : require
#define LAYERS 16
#include "surface.glsl"
