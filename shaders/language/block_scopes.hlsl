static int depth = 1;

int4 test(int x)
{
    int4 seen;
    seen.x = depth;
    int depth = x;
    {
        seen.y = depth;
        float depth = 2.5;
        seen.z = depth * 2 + ::depth;
    }
    int first = depth + 1, second = first * 2;
    seen.w = second;
    return seen;
}
