void test(float x, out float through_half, out uint size)
{
    half narrow = x;
    through_half = narrow;
    size = sizeof(half);
}
