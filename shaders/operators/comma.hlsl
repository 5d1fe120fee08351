void test(int x, out int results[4])
{
    int a = x, b;
    results[0] = (a += 1, a *= 2, a + 1);
    results[1] = (b = a, 2.5f, b - 1);
    int2 pair = (x, 7);
    results[2] = pair.x;
    results[3] = (a, int3(1, 2, 3)).z;
}
