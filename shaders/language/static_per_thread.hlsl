RWStructuredBuffer<uint> results;
static uint mine = 100;
static uint untouched[2];

void add(uint amount) { mine += amount; }

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    add(id);
    GroupMemoryBarrierWithGroupSync();
    add(id);
    results[id] = mine + untouched[id % 2];
}
