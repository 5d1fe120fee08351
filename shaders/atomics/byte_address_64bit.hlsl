RWByteAddressBuffer bytes;
RWStructuredBuffer<uint64_t> originals;

[numthreads(1, 1, 1)]
void main() {
    bytes.InterlockedAdd64(8, 5, originals[0]);
    bytes.InterlockedAnd64(8, 0x7e, originals[1]);
    bytes.InterlockedOr64(8, 0x101, originals[2]);
    bytes.InterlockedXor64(8, 0x30, originals[3]);
    bytes.InterlockedMax64(8, 500, originals[4]);
    bytes.InterlockedMin64(8, 300, originals[5]);
    bytes.InterlockedExchange64(8, 77, originals[6]);
    bytes.InterlockedCompareExchange64(8, 77, 88, originals[7]);
    bytes.InterlockedCompareStore64(8, 88, 99);
    bytes.InterlockedCompareStore64(8, 88, 11);
}
