void test(int x, uint u, out int results[5])
{
    results[0] = x / 2 * 2;
    results[1] = (x << 28) >> 28;
    results[2] = u + 1 > u;
    results[3] = u * 2 / 2;
    results[4] = (int)(bool)x;
}
