groupshared int4 cell;
RWStructuredBuffer<int4> results;

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    if (id == 0) cell = int4(1, 2, 3, 4);
    GroupMemoryBarrierWithGroupSync();
    if (id == 0) cell.zx += 10;
    if (id == 0) results[1].xw = int2(5, 8); else results[1].zy = int2(7, 6);
    GroupMemoryBarrierWithGroupSync();
    if (id == 1) results[0] = cell;
}
