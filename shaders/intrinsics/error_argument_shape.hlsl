RWStructuredBuffer<float3> io;

[numthreads(1, 1, 1)]
void main() { io[0] = cross(io[1].xy, io[2]); }
