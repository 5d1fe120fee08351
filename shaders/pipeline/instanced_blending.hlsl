float4 vertex_main(float2 corner : POSITION, float left : OFFSET, inout float4 color : COLOR) : SV_Position
{
    return float4(corner.x + left, corner.y, 0, 1);
}

float4 pixel_main(float4 color : COLOR) : SV_Target { return color; }
