#define ATOMIC(place, original) InterlockedExchange(place, inputs[1], original)
#include "destinations.hlsli"
