float4 pixel_main(float4 position : SV_Position) : SV_Target {
    float2x2 planes = float2x2(1, 2, 3, 4) * position.x + float2x2(10, 20, 30, 40) * position.y;
    return float4(ddx(planes) + ddy(planes) + ddx(5.0));
}
