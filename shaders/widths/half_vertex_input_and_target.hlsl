struct Between
{
    float4 position : SV_Position;
    float2 value : UNUSED : VALUE;
};

Between vertex_main(half2 corner : POSITION)
{
    Between result = { float4(corner, 0, 1), float2(0.25, -3) };
    return result;
}

half4 pixel_main(nointerpolation float2 value : VALUE) : SV_Target { return half4(value, value * 2); }
