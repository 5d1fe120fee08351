RWStructuredBuffer<float> results;
float bias;

float scaled(float x, uniform float by) { return x * by; }

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) { results[id] = scaled(bias, id + 2); }
