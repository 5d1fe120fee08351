void test(int negative, uint large, out int results[5])
{
    results[0] = negative / 2;
    results[1] = negative / 2u;
    results[2] = large / 2;
    results[3] = negative < 1;
    results[4] = negative < 1u;
}
