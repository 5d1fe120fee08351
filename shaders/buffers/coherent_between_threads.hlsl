globallycoherent RWStructuredBuffer<uint> cells;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    uint before = cells[3 - id];
    DeviceMemoryBarrierWithGroupSync();
    cells[id] = 10 * id;
    DeviceMemoryBarrierWithGroupSync();
    cells[4 + id] = cells[3 - id] + before;
}
