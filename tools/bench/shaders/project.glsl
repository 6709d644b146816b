// The rows' pictures are compared bit for bit, across shaders.
invariant gl_Position;

void project(vec4 clip) {
  gl_Position = clip;
#ifdef PASS_INDICES
  PASS_INDICES;
#endif
}
