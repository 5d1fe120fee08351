float4 pixel_main(float4 position : SV_Position) : SV_Target {
    float pixel = floor(position.x) + 10 * floor(position.y);
    return float4(
        QuadReadAcrossX(pixel), QuadReadAcrossY(pixel), QuadReadAcrossDiagonal(pixel),
        QuadReadLaneAt(pixel, 1));
}
