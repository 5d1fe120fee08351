globallycoherent RWStructuredBuffer<uint> exchange;
RWStructuredBuffer<uint> results;

[numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    exchange[thread] = thread + 100;
    DeviceMemoryBarrier();
    DeviceMemoryBarrierWithGroupSync();
    uint opposite = exchange[63 - thread];
    DeviceMemoryBarrierWithGroupSync();
    exchange[thread] = opposite - 100;
    DeviceMemoryBarrierWithGroupSync();
    results[thread] = exchange[63 - thread];
}
