RWStructuredBuffer<uint> results;
groupshared uint cells[4];

uint rotate(inout uint all[4], uint id) {
    all[id] = 10 + id;
    GroupMemoryBarrierWithGroupSync();
    return all[(id + 1) & 3];
}

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) { results[id] = rotate(cells, id); }
