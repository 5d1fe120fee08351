int test(int x)
{
    int i = 100;
    for (int i = 0; i < x; i++) {}
    int first = i;
    for (int i = 0; i < 2 * x; i++) {}
    return first * 10 + i;
}
