void test(int negative, uint large, int64_t wide, out int64_t results[5])
{
    results[0] = large + wide;
    results[1] = large * large + wide;
    results[2] = negative + (uint64_t)wide;
    results[3] = -wide < large;
    results[4] = wide << 40;
}
