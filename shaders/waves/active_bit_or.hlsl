#define OPERATION WaveActiveBitOr
#define DIVERGE
#include "four_lanes.hlsli"
