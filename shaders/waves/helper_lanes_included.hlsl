[WaveOpsIncludeHelperLanes]
uint pixel_main(float4 position : SV_Position) : SV_Target {
    return WaveActiveBitOr(1u << (2 * (uint(position.y) % 2) + uint(position.x) % 2));
}
