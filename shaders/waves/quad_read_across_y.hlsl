#define OPERATION QuadReadAcrossY
#include "four_lanes.hlsli"
