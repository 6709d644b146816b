#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "row.glsl"
layout(set = 0, binding = 1) uniform accelerationStructureEXT scene;
void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, vec3(0.2, 0.2, 0), 0,
                        vec3(0, 0, 1), 100);
  while (rayQueryProceedEXT(query)) {}
  show(vec4(round(rayQueryGetIntersectionTEXT(query, true))));
}
