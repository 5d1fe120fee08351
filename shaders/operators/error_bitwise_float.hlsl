[numthreads(1, 1, 1)]
void main()
{
    float x = 1;
    int bits = x & 1;
}
