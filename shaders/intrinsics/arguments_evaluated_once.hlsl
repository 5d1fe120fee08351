static int calls;
float next() { return ++calls; }

void test(out float results[5], out int total) {
    calls = 0;
    results[0] = pow(next(), 2);
    results[1] = lit(next(), 1, next()).y;
    results[2] = f16tof32(f32tof16(float2(next(), next()))).y;
    results[3] = dot(int2(next(), next()), int2(1, 10));
    results[4] = mul(int2x2(next(), 0, 0, next()), int2(next(), 1)).x;
    isfinite(next());
    total = calls;
}
