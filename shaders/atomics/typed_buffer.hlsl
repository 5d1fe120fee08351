RWBuffer<uint> texels;
RWStructuredBuffer<uint> originals;

[numthreads(1, 1, 1)]
void main() {
    InterlockedAdd(texels[1], 5, originals[0]);
    InterlockedAnd(texels[1], 0x7e, originals[1]);
    InterlockedOr(texels[1], 0x101, originals[2]);
    InterlockedXor(texels[1], 0x30, originals[3]);
    InterlockedMax(texels[1], 500, originals[4]);
    InterlockedMin(texels[1], 300, originals[5]);
    InterlockedExchange(texels[1], 77, originals[6]);
    InterlockedCompareExchange(texels[1], 77, 88, originals[7]);
    InterlockedCompareStore(texels[1], 88, 99);
    InterlockedCompareStore(texels[1], 88, 11);
}
