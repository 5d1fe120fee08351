RWStructuredBuffer<uint> results;

[[vk::post_depth_coverage]] [earlydepthstencil]
float4 pixel_main(uint coverage : SV_Coverage) : SV_Target {
    // A driver may shade each sample by itself.
    InterlockedOr(results[0], coverage);
    return 0;
}
