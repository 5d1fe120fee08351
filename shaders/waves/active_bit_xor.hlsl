#define OPERATION WaveActiveBitXor
#define DIVERGE
#include "four_lanes.hlsli"
