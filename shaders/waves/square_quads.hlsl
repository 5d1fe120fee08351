RWStructuredBuffer<uint> results;

[numthreads(4, 2, 1)]
void main(uint id : SV_GroupIndex) {
    results[id] = 1000 * QuadReadLaneAt(id, 2) + 100 * QuadReadAcrossX(id) + 10 * QuadReadAcrossY(id)
        + QuadReadAcrossDiagonal(id);
}
