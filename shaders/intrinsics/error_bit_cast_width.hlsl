RWStructuredBuffer<double> io;

[numthreads(1, 1, 1)]
void main() { io[0] = asfloat(io[1]); }
