#define OPERATION WaveActiveAllEqual
#define DIVERGE
#include "four_lanes.hlsli"
