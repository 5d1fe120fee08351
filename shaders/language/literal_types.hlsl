void test(uint x, out uint results[7])
{
    results[0] = (1 << 40) >> 38;
    results[1] = (int)(x - 3) == 0xffffffff;
    results[2] = (1 << (x + 29)) >> 31;
    results[3] = (x > 1 ? 4000000000 : 1) / x;
    results[4] = (16777217.0 - 16777216.0) * x;
    results[5] = (x > 1 ? 1 : 2) * 0.5 * 4;
    results[6] = 7 / 2 * 2.0;
}
