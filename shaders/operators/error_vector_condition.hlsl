[numthreads(1, 1, 1)]
void main()
{
    float2 v = 1;
    if (v > 0) v = 0;
}
