layout(set = 0, binding = 0) uniform Surface { vec4 tint; } surface;
layout(set = 1, binding = 0) uniform Object { int row; vec4 value; } object;
