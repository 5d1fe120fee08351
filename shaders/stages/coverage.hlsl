RWStructuredBuffer<uint> seen;

float4 pixel_main(uint covered : SV_Coverage, out uint kept : SV_Coverage) : SV_Target {
    // Clipping may cut the triangle in two, each with some of the samples.
    InterlockedOr(seen[0], covered);
    kept = covered & 0x5;
    return 1;
}
