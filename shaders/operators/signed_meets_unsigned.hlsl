void test(int negative, uint two, out uint results[6])
{
    results[0] = negative < two;
    results[1] = negative / two;
    results[2] = negative % (two + 5);
    results[3] = (negative + two) >> 28;
    results[4] = (two > 0 ? negative : two) > 0;
    results[5] = -two > 0;
}
