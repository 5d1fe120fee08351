void test(bool start, int two, out bool both, out bool either, out bool flipped, out bool2 pair)
{
    both = either = flipped = start;
    both &= two > 0;
    either |= two < 0;
    flipped ^= true;
    pair = bool2(start, !start);
    pair |= bool2(false, two == 2);
}
