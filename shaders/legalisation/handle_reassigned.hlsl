StructuredBuffer<uint> first, second;
RWStructuredBuffer<uint> results;

[numthreads(3, 1, 1)]
void main(uint id : SV_GroupIndex) {
    StructuredBuffer<uint> source = first;
    uint sum = source[id];
    if (id == 1) {
        source = second;
        sum += 100;
    } else {
        source = second;
    }
    for (uint i = 0; i < id; i++) {
        sum += source[i];
        source = second;
    }
    results[id] = sum;
}
