RWStructuredBuffer<uint> counts;
groupshared uint tile[2];

void bump(inout uint index) { InterlockedAdd(counts[index++], 10); }

[numthreads(1, 1, 1)]
void main() {
    uint index = 0;
    bump(index);
    tile[1] = 5;
    InterlockedAdd(tile[index++], 1, counts[2]);
    counts[3] = index;
}
