#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Source { vec4 value; };
layout(push_constant) uniform Job { Source source; int row; } job;
layout(set = 0, binding = 0) writeonly buffer Canvas { vec4 pixels[]; } canvas;
void main() { canvas.pixels[job.row * 16] = job.source.value; }
