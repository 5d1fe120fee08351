#define OPERATION WaveActiveBitAnd
#define DIVERGE
#include "four_lanes.hlsli"
