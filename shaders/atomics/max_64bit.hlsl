#define ATOMIC(place, original) InterlockedMax(place, inputs[1], original)
#include "destinations.hlsli"
