void test(int negative, uint count, out int results[4])
{
    results[0] = negative >> count;
    results[1] = (uint)negative >> (int)count;
    results[2] = (int2(negative, 64) >> count).x;
    results[3] = (negative >> uint2(0, count)).y;
}
