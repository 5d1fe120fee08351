int2 test(int count)
{
    int digits = 0, turns = 0;
    for (int low = 1, high = count, step[2] = { 1, -2 }; low < high; low += step[0], high += step[1])
    {
        int scratch = 0;
        scratch += high;
        digits = digits * 10 + scratch;
        turns++;
    }
    return int2(digits, turns);
}
