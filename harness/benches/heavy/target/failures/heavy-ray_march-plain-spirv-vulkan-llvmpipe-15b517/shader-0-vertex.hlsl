float4 vertex_main(uint id : SV_VertexID, out float2 uv : TEXCOORD0) : SV_Position
{
    uv = float2(id == 1u ? 2.0f : 0.0f, id == 2u ? 2.0f : 0.0f);
    return float4(uv.x * 2.0f - 1.0f, 1.0f - uv.y * 2.0f, 0.0f, 1.0f);
}
