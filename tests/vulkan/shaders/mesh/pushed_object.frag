#version 460
#extension GL_GOOGLE_include_directive : require
#define FRAGMENT
#define PUSHED_OBJECT
#include "stages.glsl"
