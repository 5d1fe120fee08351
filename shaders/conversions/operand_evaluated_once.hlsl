struct Pair { int first, second; };
static int calls;
int next() { return ++calls; }
Pair next_pair() { Pair pair = { next(), 50 }; return pair; }

void test(int start, out int2x2 filled, out int2 from_struct, out int splatted, out int total)
{
    calls = start;
    filled = next();
    from_struct = (int2)next_pair();
    splatted = ((Pair)next()).second;
    total = calls;
}
