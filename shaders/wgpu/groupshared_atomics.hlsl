struct Totals { int2 range; uint count; float scale; };
groupshared Totals totals;
RWStructuredBuffer<Totals> results;

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    if (id == 0) {
        Totals start = { 0, 0, 0, 0.5 };
        totals = start;
    }
    GroupMemoryBarrierWithGroupSync();
    InterlockedMin(totals.range.x, int(id) - 3);
    InterlockedMax(totals.range.y, int(id) - 3);
    InterlockedAdd(totals.count, 1);
    GroupMemoryBarrierWithGroupSync();
    if (id == 0)
        results[0] = totals;
}
