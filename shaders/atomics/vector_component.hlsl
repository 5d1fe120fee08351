RWStructuredBuffer<uint4> bounds;

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    InterlockedMin(bounds[0].x, thread + 3);
    InterlockedMax(bounds[0].z, thread + 3);
    InterlockedAdd(bounds[1][thread % 4], thread);
}
