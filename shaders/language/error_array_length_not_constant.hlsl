const int count = 4;

[numthreads(1, 1, 1)]
void main()
{
    int cells[count];
}
