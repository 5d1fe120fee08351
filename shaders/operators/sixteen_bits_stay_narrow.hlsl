void test(uint16_t large, int16_t small, out int results[4])
{
    results[0] = large + large;
    results[1] = large + (int)large;
    results[2] = small * small;
    results[3] = ~large;
}
