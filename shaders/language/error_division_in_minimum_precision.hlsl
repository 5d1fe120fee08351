RWStructuredBuffer<min16int> values;

[numthreads(1, 1, 1)]
void main() { values[0] /= values[1]; }
