#define OPERATION QuadReadAcrossX
#include "four_lanes.hlsli"
