void test(float2 x, float2 y, out float2 least, out float2 greatest, out float2 saturated) {
    least = min(x, y);
    greatest = max(x, y);
    saturated = saturate(x);
}
