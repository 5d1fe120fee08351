#define OPERATION WavePrefixProduct
#define DIVERGE
#include "four_lanes.hlsli"
