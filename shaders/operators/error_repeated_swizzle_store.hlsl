[numthreads(1, 1, 1)]
void main()
{
    float2 v = 0;
    v.xx = float2(1, 2);
}
