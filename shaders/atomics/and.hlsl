#define ATOMIC(place, original) InterlockedAnd(place, inputs[1], original)
#include "destinations.hlsli"
