// The rows' pictures are compared bit for bit, across shaders.
invariant gl_Position;

void project(vec4 clip) {
#ifdef PATH_sdl
  clip.y = -clip.y;  // SDL flips the viewport, and the workload's camera has +Y downwards.
#endif
  gl_Position = clip;
#ifdef PASS_INDICES
  PASS_INDICES;
#endif
}
