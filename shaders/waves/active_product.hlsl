#define OPERATION WaveActiveProduct
#define DIVERGE
#include "four_lanes.hlsli"
