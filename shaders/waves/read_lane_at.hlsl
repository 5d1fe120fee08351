#define OPERATION(x) WaveReadLaneAt(x, 2)
#define DIVERGE
#include "four_lanes.hlsli"
