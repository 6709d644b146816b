// Normalises a vector of any size, and leaves zero as it is.
vec3 unit(vec3 v) {
  float largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
  return largest > 0 ? normalize(v / largest) : v;
}
