RWStructuredBuffer<uint4> results;

[numthreads(128, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    uint count = WaveGetLaneCount();
    results[thread] = uint4(
        WaveActiveSum(1u) == count,
        WavePrefixSum(1u) == WaveGetLaneIndex(),
        GetGroupWaveCount() * count == 128,
        WaveActiveMax(GetGroupWaveIndex()) < GetGroupWaveCount());
}
