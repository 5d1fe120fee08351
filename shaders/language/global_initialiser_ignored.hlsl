float gain = 2;
const int count = 3;
static const int fixed = 4;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() { results[0] = gain * count + fixed; }
