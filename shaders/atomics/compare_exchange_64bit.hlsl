#define ATOMIC(place, original) InterlockedCompareExchange(place, inputs[1], inputs[2], original)
#include "destinations.hlsli"
