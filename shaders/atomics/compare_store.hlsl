#define ATOMIC(place, original) \
    original = inputs[0], InterlockedCompareStore(place, inputs[1], inputs[2])
#include "destinations.hlsli"
