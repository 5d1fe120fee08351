float4 pixel_main(float4 position : SV_Position) : SV_Target {
    float2 plane = float2(3 * position.x + 5 * position.y, -2 * position.x + 7 * position.y);
    return float4(fwidth(plane), fwidth(position.x), 0);
}
