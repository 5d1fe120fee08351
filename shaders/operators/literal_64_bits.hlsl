void test(uint count, out uint64_t results[4])
{
    results[0] = 1ull << count;
    results[1] = 0x123456789abcdef0ull >> count;
    results[2] = -1ll * count;
    results[3] = 5000000000ll + count;
}
