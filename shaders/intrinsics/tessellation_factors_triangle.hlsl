void test(float3 edges, float scale, out float3 rounded, out float inside, out float unrounded) {
    PROCESS(edges, scale, rounded, inside, unrounded);
}
