#define OPERATION WaveActiveMax
#define DIVERGE
#include "four_lanes.hlsli"
