int3 test(int x)
{
    struct Pair { int a, b; int sum() { return a + b; } } pair = { x, 2 };
    struct { int2 size; } unnamed = { 3, 4 };
    enum { Few = 2, Many };
    int sized[Many] = { 5, 6, 7 };
    return int3(pair.sum(), unnamed.size.y, sized[Few]);
}
