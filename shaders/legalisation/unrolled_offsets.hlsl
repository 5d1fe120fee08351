Texture2D<float> image;
SamplerState nearest;
RWStructuredBuffer<float> results;

float tap(int x) { return image.SampleLevel(nearest, float2(0.375, 0.5), 0, int2(x, 0)); }

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int x = -1; x <= 2; x++) results[x + 1] = tap(x);
}
