#define ATOMIC(place, original) InterlockedOr(place, inputs[1], original)
#include "destinations.hlsli"
