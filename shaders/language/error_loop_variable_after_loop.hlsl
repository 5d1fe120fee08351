[numthreads(1, 1, 1)]
void main()
{
    for (int i = 0; i < 2; i++) {}
    int last = i;
}
