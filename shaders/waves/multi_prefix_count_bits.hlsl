StructuredBuffer<uint> masks;
RWStructuredBuffer<uint> results;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    for (uint round = 0; round < 4; round++) {
        bool vote = masks[round] >> lane & 1;
        uint4 group = uint4(lane == 0 ? 0x1 : 0xe, 0, 0, 0);
        results[4 * round + lane] = WaveMultiPrefixCountBits(vote, group);
    }
}
