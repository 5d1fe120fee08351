#include "scene.hlsli"

struct Vertex
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
    uint4 joints : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
};

cbuffer Skeleton : register(b1)
{
    float4x4 model;
    float4x4 bones[128];
};

Varyings main(Vertex vertex)
{
    float4x4 skin = 0;
    [unroll] for (int i = 0; i < 4; i++)
        skin += bones[vertex.joints[i]] * vertex.weights[i];
    float4x4 toWorld = mul(model, skin);

    Varyings output;
    output.world = mul(toWorld, float4(vertex.position, 1)).xyz;
    output.clip = mul(viewProjection, float4(output.world, 1));
    output.normal = normalize(mul((float3x3)toWorld, vertex.normal));
    output.tangent = float4(normalize(mul((float3x3)toWorld, vertex.tangent.xyz)), vertex.tangent.w);
    output.uv = vertex.uv;
    return output;
}
