void test(int32_t x, out float32_t results[4])
{
    uint32_t2 pair = x;
    dword word = x;
    unsigned int3 triple = x;
    float32_t2x2 grid = x;
    results[0] = pair.y >> 28;
    results[1] = word >> 29;
    results[2] = triple.z >> 30;
    results[3] = grid[1][0] * 0.5;
}
