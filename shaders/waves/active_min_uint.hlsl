#define OPERATION WaveActiveMin
#define DIVERGE
#include "four_lanes.hlsli"
