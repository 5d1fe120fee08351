RWByteAddressBuffer bytes;
RWStructuredBuffer<float> originals;

[numthreads(1, 1, 1)]
void main() {
    bytes.InterlockedExchangeFloat(0, 2.5, originals[0]);
    bytes.InterlockedCompareExchangeFloatBitwise(4, -1.5, 3.5, originals[1]);
    bytes.InterlockedCompareStoreFloatBitwise(8, -0.0, 4.5);
}
