RWByteAddressBuffer bytes;
RWStructuredBuffer<uint> originals;

[numthreads(1, 1, 1)]
void main() {
    bytes.InterlockedAdd(4, 5, originals[0]);
    bytes.InterlockedAnd(4, 0x7e, originals[1]);
    bytes.InterlockedOr(4, 0x101, originals[2]);
    bytes.InterlockedXor(4, 0x30, originals[3]);
    bytes.InterlockedMax(4, 500, originals[4]);
    bytes.InterlockedMin(4, 300, originals[5]);
    bytes.InterlockedExchange(4, 77, originals[6]);
    bytes.InterlockedCompareExchange(4, 77, 88, originals[7]);
    bytes.InterlockedCompareStore(4, 88, 99);
    bytes.InterlockedCompareStore(4, 88, 11);
}
