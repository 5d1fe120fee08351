cbuffer Scene
{
    float4x4 world;
    float4x4 projection;
    float3 to_light;
    float ambient;
};

Texture2D<float4> albedo;
SamplerState nearest;

struct Vertex
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

struct Surface
{
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

Surface vertex_main(Vertex vertex)
{
    Surface surface;
    surface.position = mul(projection, mul(world, float4(vertex.position, 1)));
    surface.normal = mul((float3x3)world, vertex.normal);
    surface.uv = vertex.uv;
    return surface;
}

float4 pixel_main(Surface surface) : SV_Target
{
    float diffuse = saturate(dot(normalize(surface.normal), to_light));
    float4 color = albedo.Sample(nearest, surface.uv);
    return float4(color.rgb * lerp(ambient, 1, diffuse), color.a);
}
