#define OPERATION(x) WaveMultiPrefixBitAnd(x, uint4(lane == 2 ? 0x4 : 0xb, 0, 0, 0))
#define DIVERGE
#include "four_lanes.hlsli"
