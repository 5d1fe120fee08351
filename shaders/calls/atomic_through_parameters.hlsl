RWStructuredBuffer<uint> totals;
groupshared uint cells[2];

void add(inout uint total, uint amount) { InterlockedAdd(total, amount); }
void add_twice(inout uint total, uint amount) { add(total, amount); add(total, amount); }

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    cells[id & 1] = 0;
    GroupMemoryBarrierWithGroupSync();
    add_twice(cells[1], id);
    GroupMemoryBarrierWithGroupSync();
    add(totals[0], cells[1]);
}
