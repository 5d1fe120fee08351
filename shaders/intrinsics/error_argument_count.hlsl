RWStructuredBuffer<float> io;

[numthreads(1, 1, 1)]
void main() { io[0] = clamp(io[1], 0); }
