float4 pixel_main(float4 position : SV_Position, float2 again : SV_POSITION) : SV_Target {
    return float4(position.xy, again.yx);
}
