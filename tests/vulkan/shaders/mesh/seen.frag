#version 460
#extension GL_GOOGLE_include_directive : require
#define FRAGMENT
#include "stages.glsl"
