#define ATOMIC(place, original) InterlockedAdd(place, inputs[1], original)
#include "destinations.hlsli"
