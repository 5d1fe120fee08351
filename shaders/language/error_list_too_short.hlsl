[numthreads(1, 1, 1)]
void main()
{
    int cells[3] = { 1, 2 };
}
