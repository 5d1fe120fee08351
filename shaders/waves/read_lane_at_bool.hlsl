#define OPERATION(x) WaveReadLaneAt(x != 0, 3 - lane)
#include "four_lanes.hlsli"
