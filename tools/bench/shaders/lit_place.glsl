// The vertex stage of the lit workloads, once `object` is declared.
layout(location = 0) in vec3 position;
layout(location = 1) in float brightness;
layout(location = 0) out vec4 local;

invariant gl_Position;

void place() {
  gl_Position = lighting.view_projection * (object.model * vec4(position, 1));
  local = vec4(position, brightness);
}
