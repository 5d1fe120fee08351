#define ATOMIC(place, original) InterlockedMin(place, inputs[1], original)
#include "destinations.hlsli"
