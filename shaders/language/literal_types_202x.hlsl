void test(uint x, out uint results[3])
{
    results[0] = (16777217.0 - 16777216.0) * x;
    results[1] = 0xffffffff + 3;
    results[2] = sizeof(1.0) + sizeof(1) + sizeof(1l);
}
