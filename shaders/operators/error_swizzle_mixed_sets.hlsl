[numthreads(1, 1, 1)]
void main()
{
    float4 v = 0;
    float2 pair = v.xg;
}
