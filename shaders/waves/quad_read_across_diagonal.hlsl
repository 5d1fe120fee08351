#define OPERATION QuadReadAcrossDiagonal
#include "four_lanes.hlsli"
