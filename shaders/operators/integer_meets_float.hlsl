void test(int seven, uint large, float two, out float results[5])
{
    results[0] = seven / two;
    results[1] = seven / 2 * two;
    results[2] = large * two;
    results[3] = seven == seven + two / 8;
    results[4] = (int2(seven, -seven) % (two * 2)).y;
}
