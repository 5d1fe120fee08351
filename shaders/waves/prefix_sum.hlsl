#define OPERATION WavePrefixSum
#define DIVERGE
#include "four_lanes.hlsli"
