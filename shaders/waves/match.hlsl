StructuredBuffer<float2> keys;
RWStructuredBuffer<uint4> results;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    results[lane] = WaveMatch(keys[lane]);
    results[4 + lane] = WaveMatch((int)keys[lane].x);
}
