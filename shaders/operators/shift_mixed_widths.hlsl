void test(uint narrow, uint64_t wide, out uint64_t results[3])
{
    results[0] = wide << narrow;
    results[1] = narrow << wide;
    results[2] = (wide << 40) >> narrow;
}
