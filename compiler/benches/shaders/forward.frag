// A material with eight features. Each bit of WITHOUT turns one off.
#include "scene.hlsli"

#ifndef WITHOUT
#define WITHOUT 0
#endif
#define HAS(bit) ((WITHOUT & (1 << bit)) == 0)

Texture2D albedoMap : register(t1);
Texture2D normalMap : register(t2);
Texture2D materialMap : register(t3);
TextureCube environment : register(t4);
Texture2DArray<float> shadowMap : register(t5);
StructuredBuffer<Light> lights : register(t6);
StructuredBuffer<uint> tileLights : register(t7);
SamplerState trilinear : register(s8);
SamplerComparisonState shadowSampler : register(s9);

float sunShadow(float3 world)
{
    float reach = distance(world, eye);
    uint cascade = 0;
    while (cascade < CASCADES - 1 && reach > cascadeEnds[cascade])
        cascade++;
    float4 at = mul(shadowMatrices[cascade], float4(world, 1));
    float lit = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += shadowMap.SampleCmpLevelZero(shadowSampler, float3(at.xy + float2(x, y) * texel, cascade), at.z);
    return lit / 9;
}

float4 main(Varyings input) : SV_Target
{
    float4 albedo = albedoMap.Sample(trilinear, input.uv);
#if HAS(0)
    clip(albedo.a - 0.5);
#endif
    Surface surface;
    surface.albedo = albedo.rgb;
    surface.normal = normalize(input.normal);
    surface.roughness = 0.5;
    surface.metalness = 0;
#if HAS(1)
    float3 bitangent = cross(surface.normal, input.tangent.xyz) * input.tangent.w;
    float3 bent = normalMap.Sample(trilinear, input.uv).xyz * 2 - 1;
    surface.normal = normalize(mul(bent, float3x3(input.tangent.xyz, bitangent, surface.normal)));
#endif
#if HAS(2)
    float2 material = materialMap.Sample(trilinear, input.uv).gb;
    surface.roughness = max(material.x, 0.04);
    surface.metalness = material.y;
#endif
    float3 view = normalize(eye - input.world);
    float3 colour = reflectance(surface, view, -sunDirection) * sunColour;
#if HAS(3)
    colour *= sunShadow(input.world);
#endif
#if HAS(4)
    uint2 tile = uint2(input.clip.xy) / TILE;
    uint first = (tile.y * tiles.x + tile.x) * (LIGHTS_PER_TILE + 1);
    for (uint i = 1; i <= tileLights[first]; i++)
    {
        Light light = lights[tileLights[first + i]];
        float3 toLight = light.position - input.world;
        float falloff = attenuation(length(toLight), light.range) * light.intensity;
        colour += reflectance(surface, view, normalize(toLight)) * light.colour * falloff;
    }
#endif
#if HAS(5)
    float3 mirrored = reflect(-view, surface.normal);
    colour += environment.SampleLevel(trilinear, mirrored, surface.roughness * 8).rgb * surface.albedo;
#endif
#if HAS(6)
    colour = lerp(sunColour, colour, exp2(-fogDensity * distance(eye, input.world)));
#endif
#if HAS(7)
    colour = toneMap(colour * exposure);
#endif
    return float4(colour, albedo.a);
}
