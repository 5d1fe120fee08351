void test(float4 edges, float2 scale, out float4 rounded, out float2 inside, out float2 unrounded) {
    PROCESS(edges, scale, rounded, inside, unrounded);
}
