RWStructuredBuffer<uint> results;

[numthreads(2, 2, 1)]
void main(uint id : SV_GroupIndex) {
    // Each lane's bit in a ballot is at its own index.
    uint4 ballot = WaveActiveBallot(id == 2);
    uint lane = WaveGetLaneIndex();
    results[id] = ballot[lane / 32] >> (lane % 32) & 1;
}
