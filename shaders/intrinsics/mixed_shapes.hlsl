void test(float4 v, float2 pair, float s, out float4 splatted, out float2 cut, out float3 one) {
    splatted = clamp(v, s, 3);
    cut = max(v, pair);
    one = min(v.xyz, s);
}
