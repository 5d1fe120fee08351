groupshared uint exchange[64];
RWStructuredBuffer<uint> results;

[numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    exchange[thread] = thread + 100;
    GroupMemoryBarrier();
    GroupMemoryBarrierWithGroupSync();
    uint opposite = exchange[63 - thread];
    GroupMemoryBarrierWithGroupSync();
    exchange[thread] = opposite - 100;
    GroupMemoryBarrierWithGroupSync();
    results[thread] = exchange[63 - thread];
}
