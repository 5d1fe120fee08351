#define OPERATION(x) QuadReadLaneAt(x, 2)
#include "four_lanes.hlsli"
