[[vk::binding(0, 0)]] cbuffer B { row_major float4x4 m; }
[[vk::binding(0, 3)]] RWStructuredBuffer<float4> canvas;
[numthreads(1, 1, 1)] void main() { canvas[0] = mul(m, float4(0, 1, 0, 0)); }
