int test(int x)
{
    int i = 100;
    for (int i = 0; i < x; i++) {}
    return i;
}
