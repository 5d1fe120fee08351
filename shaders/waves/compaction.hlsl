RWStructuredBuffer<uint> total;
RWStructuredBuffer<uint> taken;

[numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    bool keep = thread % 3 == 0;
    uint count = WaveActiveCountBits(keep);
    uint start = 0;
    if (WaveIsFirstLane()) {
        InterlockedAdd(total[0], count, start);
    }
    uint slot = WaveReadLaneFirst(start) + WavePrefixCountBits(keep);
    if (keep) {
        InterlockedAdd(taken[slot], 1);
    }
}
