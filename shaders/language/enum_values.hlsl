enum Flags { None, Read = 1 << 0, Write = 1 << 1, Both = Read | Write };
enum Wide { Top = 0x80000000, Next };
enum class Level : uint { Low = 1, High = Low + 4 };

void test(uint x, out uint results[5])
{
    Flags flags = (Flags)x | Write;
    Level level = (Level)(x + 4);
    results[0] = flags == Both;
    results[1] = Next >> 28;
    results[2] = level > Level::Low;
    results[3] = flags & ~Read;
    switch (level) { case Level::High: results[4] = 7; break; default: results[4] = 8; }
}
