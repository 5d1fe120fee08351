#include "world.hlsli"

struct Material { float gain; float3 colour; float2 weights[2]; };
struct Colour { float3 value; };

[[vk::RECORD]] ConstantBuffer<Material> material;
[[vk::RECORD]] cbuffer Camera { float spacing; };
RWStructuredBuffer<float> results;

[shader("raygeneration")]
void start() {
    uint index = DispatchRaysIndex().x;
    Colour colour = { 0, 0, 0 };
    TraceRay(world, RAY_FLAG_NONE, 0xff, 1, 2, 0, falling(float2(1 + index * spacing, 1)), colour);
    for (uint i = 0; i < 3; i++) results[3 * index + i] = colour.value[i];
}

float3 shade() { return material.gain * material.colour + material.weights[DispatchRaysIndex().x & 1].y; }

[shader("closesthit")]
void nearest(inout Colour colour, Barycentrics at) { colour.value = shade(); }

[shader("miss")]
void sky(inout Colour colour) { colour.value = -shade(); }
