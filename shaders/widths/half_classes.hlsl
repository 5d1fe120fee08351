void test(uint bits, out bool nan, out bool infinite, out bool finite, out bool normal) {
    half x = asfloat16((uint16_t)bits);
    nan = isnan(x);
    infinite = isinf(x);
    finite = isfinite(x);
    normal = isnormal(x);
}
