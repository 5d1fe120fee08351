StructuredBuffer<uint> numbers;
StructuredBuffer<uint> passes;
RWStructuredBuffer<uint> results;

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint last, i = 0;
    do {
        last = numbers[i];
    } while (++i < passes[id]);
    results[id] = last;
}
