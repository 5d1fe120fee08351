#define OPERATION WaveActiveSum
#define DIVERGE
#include "four_lanes.hlsli"
