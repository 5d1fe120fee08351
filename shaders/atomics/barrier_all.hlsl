globallycoherent RWStructuredBuffer<uint> exchange;
RWStructuredBuffer<uint> results;

[numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    exchange[thread] = thread + 100;
    AllMemoryBarrier();
    AllMemoryBarrierWithGroupSync();
    uint opposite = exchange[63 - thread];
    AllMemoryBarrierWithGroupSync();
    exchange[thread] = opposite - 100;
    AllMemoryBarrierWithGroupSync();
    results[thread] = exchange[63 - thread];
}
