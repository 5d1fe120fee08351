[[vk::constant_id(0)]] const uint count = 2;
StructuredBuffer<uint> tables[count];
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
    uint digits = 0;
    for (uint i = 0; i < count; i++) digits = 10 * digits + tables[i][0];
    results[0] = digits;
}
