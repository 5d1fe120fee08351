// What the passes of a small forward renderer share.
#ifndef SCENE_HLSLI
#define SCENE_HLSLI

#define PI 3.14159265
#define CASCADES 4
#define TILE 16
#define LIGHTS_PER_TILE 64

cbuffer Frame : register(b0)
{
    float4x4 viewProjection;
    float4x4 shadowMatrices[CASCADES];
    float4 cascadeEnds;
    float3 eye;
    float exposure;
    float3 sunDirection;
    float fogDensity;
    float3 sunColour;
    uint lightCount;
    uint2 tiles;
    float2 texel;
};

struct Light
{
    float3 position;
    float range;
    float3 colour;
    float intensity;
};

struct Varyings
{
    float4 clip : SV_Position;
    float3 world : WORLD;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
};

struct Surface
{
    float3 albedo;
    float3 normal;
    float roughness;
    float metalness;
};

float square(float x) { return x * x; }

float distribution(float nh, float roughness)
{
    float a2 = square(square(roughness));
    return a2 / (PI * square(square(nh) * (a2 - 1) + 1));
}

float visibility(float nv, float nl, float roughness)
{
    float k = square(roughness + 1) / 8;
    return 0.25 / (lerp(nv, 1, k) * lerp(nl, 1, k));
}

float3 fresnel(float3 f0, float vh) { return f0 + (1 - f0) * pow(1 - vh, 5); }

float3 reflectance(Surface surface, float3 view, float3 light)
{
    float3 halfway = normalize(view + light);
    float nl = saturate(dot(surface.normal, light));
    float nv = saturate(dot(surface.normal, view));
    float3 f = fresnel(lerp(0.04, surface.albedo, surface.metalness), saturate(dot(view, halfway)));
    float d = distribution(saturate(dot(surface.normal, halfway)), surface.roughness);
    float3 diffuse = (1 - f) * (1 - surface.metalness) * surface.albedo / PI;
    return (diffuse + f * d * visibility(nv, nl, surface.roughness)) * nl;
}

float attenuation(float reach, float range)
{
    return square(saturate(1 - square(square(reach / range)))) / (square(reach) + 1);
}

float3 toneMap(float3 c) { return saturate(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14)); }

#endif
