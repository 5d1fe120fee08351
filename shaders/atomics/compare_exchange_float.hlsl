struct Record { int other; float value; };
RWStructuredBuffer<Record> records;
RWStructuredBuffer<float> originals;
groupshared float cell;

[numthreads(1, 1, 1)]
void main() {
    InterlockedCompareExchangeFloatBitwise(records[0].value, 1.5, 2.5, originals[0]);
    InterlockedCompareStoreFloatBitwise(records[1].value, -0.0, 9);
    cell = 3;
    InterlockedCompareExchangeFloatBitwise(cell, 3, 4, originals[1]);
    originals[2] = cell;
}
