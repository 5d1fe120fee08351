RWStructuredBuffer<uint2> results;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    results[lane] = uint2(WaveIsFirstLane(), 0);
    if (lane >= 2) {
        results[lane].y = WaveIsFirstLane();
    }
}
