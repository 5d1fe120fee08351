#define OPERATION(x) (WaveActiveMin(x) + WavePrefixSum(x) + WaveReadLaneFirst(x))
#include "../waves/four_lanes.hlsli"
