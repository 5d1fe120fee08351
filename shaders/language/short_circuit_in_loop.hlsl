int2 test(int limit)
{
    int steps = 0, checks = 0;
    while (steps < limit && (++checks < 3 || steps % 2 == 0)) steps++;
    return int2(steps, checks);
}
