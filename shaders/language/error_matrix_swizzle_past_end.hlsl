[numthreads(1, 1, 1)]
void main()
{
    float2x3 m = 0;
    float element = m._m20;
}
