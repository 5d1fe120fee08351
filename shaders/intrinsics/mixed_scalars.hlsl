void test(int i, uint u, float f, bool b, out float results[6]) {
    results[0] = max(i, f);
    results[1] = min(i, u);
    results[2] = clamp(i, b, f);
    results[3] = lerp(i, u, 0.5);
    results[4] = sqrt(u * u) + floor(i);
    results[5] = max(i, 0.5);
}
