#define OPERATION(x) (WaveActiveSum(x) + WavePrefixProduct(x) + WaveReadLaneAt(x, 3))
#include "../waves/four_lanes.hlsli"
