#define OPERATION(x) WaveReadLaneAt(x, (lane + 1) % 4)
#include "four_lanes.hlsli"
