RWStructuredBuffer<int> signedValues;
RWStructuredBuffer<uint> unsignedValues;
RWStructuredBuffer<float> originals;

[numthreads(1, 1, 1)]
void main() {
    InterlockedMax(signedValues[0], 7u, originals[0]);
    InterlockedMax(unsignedValues[0], -1, originals[1]);
    InterlockedAdd(signedValues[1], 2.75);
}
