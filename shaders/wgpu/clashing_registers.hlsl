cbuffer Data : register(b0) { float scale; };
Texture2D<float> image : register(t0);
SamplerState nearest : register(s0);
StructuredBuffer<float> offsets : register(t1);
RWStructuredBuffer<float> results : register(u0);

[numthreads(1, 1, 1)]
void main() { results[0] = image.SampleLevel(nearest, 0.5, 0) * scale + offsets[0]; }
