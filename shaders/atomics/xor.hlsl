#define ATOMIC(place, original) InterlockedXor(place, inputs[1], original)
#include "destinations.hlsli"
