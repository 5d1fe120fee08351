// Lists the lights that touch each tile of the screen.
#include "scene.hlsli"

Texture2D<float> depths : register(t1);
StructuredBuffer<Light> lights : register(t2);
RWStructuredBuffer<uint> tileLights : register(u3);

groupshared uint nearest, farthest, found;

bool touches(Light light, uint2 tile)
{
    float4 centre = mul(viewProjection, float4(light.position, 1));
    float2 middle = (tile + 0.5) * TILE * texel * 2 - 1;
    float2 gap = abs(centre.xy / centre.w - middle) - TILE * texel;
    bool within = centre.w + light.range >= asfloat(nearest) && centre.w - light.range <= asfloat(farthest);
    return within && all(gap < light.range / centre.w);
}

[numthreads(TILE, TILE, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint2 tile : SV_GroupID, uint thread : SV_GroupIndex)
{
    if (thread == 0)
    {
        nearest = 0x7f7fffff;
        farthest = 0;
        found = 0;
    }
    GroupMemoryBarrierWithGroupSync();
    uint depth = asuint(depths[pixel]);
    InterlockedMin(nearest, depth);
    InterlockedMax(farthest, depth);
    GroupMemoryBarrierWithGroupSync();

    uint first = (tile.y * tiles.x + tile.x) * (LIGHTS_PER_TILE + 1);
    for (uint i = thread; i < lightCount; i += TILE * TILE)
    {
        if (!touches(lights[i], tile))
            continue;
        uint slot;
        InterlockedAdd(found, 1, slot);
        if (slot < LIGHTS_PER_TILE)
            tileLights[first + 1 + slot] = i;
    }
    GroupMemoryBarrierWithGroupSync();
    if (thread == 0)
        tileLights[first] = min(found, LIGHTS_PER_TILE);
}
