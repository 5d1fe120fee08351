float4 pixel_main(float4 position : SV_Position) : SV_Target {
    float saddle = position.x * position.y;
    return float4(ddx_fine(saddle), ddy_fine(saddle), 0, 0);
}
