#define OPERATION(x) (WaveActiveMax(x) + WavePrefixSum(x) + WaveReadLaneFirst(x))
#include "../waves/four_lanes.hlsli"
