float4 pixel_main(float4 position : SV_Position) : SV_Target {
    float helper = IsHelperLane();
    return float4(helper, ddx_fine(helper), ddy_fine(helper), 0);
}
