RWTexture2D<uint> image;
RWStructuredBuffer<uint> originals;

[numthreads(1, 1, 1)]
void main() {
    InterlockedAdd(image[uint2(1, 0)], 5, originals[0]);
    InterlockedAnd(image[uint2(1, 0)], 0x7e, originals[1]);
    InterlockedOr(image[uint2(1, 0)], 0x101, originals[2]);
    InterlockedXor(image[uint2(1, 0)], 0x30, originals[3]);
    InterlockedMax(image[uint2(1, 0)], 500, originals[4]);
    InterlockedMin(image[uint2(1, 0)], 300, originals[5]);
    InterlockedExchange(image[uint2(1, 0)], 77, originals[6]);
    InterlockedCompareExchange(image[uint2(1, 0)], 77, 88, originals[7]);
    InterlockedCompareStore(image[uint2(1, 0)], 88, 99);
    InterlockedCompareStore(image[uint2(1, 0)], 88, 11);
}
