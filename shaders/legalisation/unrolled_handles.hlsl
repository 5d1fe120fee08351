StructuredBuffer<uint> first, second;
RWStructuredBuffer<uint> results;

[numthreads(3, 1, 1)]
void main(uint id : SV_GroupIndex) {
    StructuredBuffer<uint> sources[3] = { first, second, first };
    uint sum = 0;
    [unroll] for (uint i = 0; i < 3; i++) {
        if (i == 0 && id == 0) continue;
        if (i == 2 && id == 1) break;
        sum += sources[i][id];
    }
    results[id] = sum;
}
