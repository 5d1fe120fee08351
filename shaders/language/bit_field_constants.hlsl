enum Mode { Off, Slow, Fast };
struct Flags { uint low : 3; int delta : 4; uint : 1; Mode mode : 4; uint : 0; uint high : 8; };
static const Flags fixed = { 13, -2, Fast, 255 };

void test(int x, out int results[8])
{
    Flags flags = { x + 12, -2 * x, Fast, 255 };
    results[0] = fixed.low;
    results[1] = fixed.delta;
    results[2] = fixed.mode;
    results[3] = (uint)fixed;
    results[4] = (uint)flags;
    results[5] = flags.delta;
    results[6] = flags.high;
    results[7] = sizeof(Flags);
}
