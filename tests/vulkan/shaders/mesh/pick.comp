#version 460
struct Draw { uint count, instances, first, base, first_instance, row; };
layout(set = 0, binding = 0) buffer Picked { uint count; Draw picked[]; };
void main() { count = 0; }
