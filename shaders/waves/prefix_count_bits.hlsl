StructuredBuffer<uint> masks;
RWStructuredBuffer<uint> results;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    for (uint round = 0; round < 4; round++) {
        bool vote = masks[round] >> lane & 1;
        results[4 * round + lane] = WavePrefixCountBits(vote);
    }
}
