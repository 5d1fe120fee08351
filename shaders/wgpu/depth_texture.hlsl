Texture2D depths;
SamplerComparisonState less;
SamplerState nearest;
RWStructuredBuffer<float4> results;

[numthreads(1, 1, 1)]
void main() {
    results[0].x = depths.SampleCmpLevelZero(less, float2(0.25, 0.5), 0.5);
    results[0].y = depths.SampleCmpLevelZero(less, float2(0.75, 0.5), 0.5);
    results[0].zw = depths.GatherCmp(less, 0.5, 0.5).xy;
    results[1] = depths.Load(int3(0, 0, 0));
    results[2] = depths.SampleLevel(nearest, 0.25, 0);
}
