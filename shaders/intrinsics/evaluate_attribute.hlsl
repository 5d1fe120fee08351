float4 pixel_main(float2 uv : TEXCOORD0) : SV_Target {
    float2 snapped = EvaluateAttributeSnapped(uv, int2(4, -8));
    float2 wrapped = EvaluateAttributeSnapped(uv, int2(12, 16));
    return float4(snapped, wrapped) - EvaluateAttributeCentroid(uv).xyxy;
}
