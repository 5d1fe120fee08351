Texture2D<float> depths;
SamplerState plain;
RWStructuredBuffer<float> io;

[numthreads(1, 1, 1)]
void main() { io[0] = depths.SampleCmpLevelZero(plain, 0.5, 0.5); }
