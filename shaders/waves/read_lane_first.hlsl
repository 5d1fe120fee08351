#define OPERATION WaveReadLaneFirst
#define DIVERGE
#include "four_lanes.hlsli"
