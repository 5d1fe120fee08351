float4 pixel_main(float4 position : SV_Position) : SV_Target {
    int pixel = (int)position.x + 4 * (int)position.y;
    clip(pixel == 1 ? -0.5 : 0.0);
    clip(float3(1, 0, pixel == 6 ? -1 : 1));
    clip(float2x2(1, 1, pixel == 11 ? -1 : 1, 0));
    clip(14 - pixel);
    return 1;
}
