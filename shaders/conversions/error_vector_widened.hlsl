[numthreads(1, 1, 1)]
void main()
{
    float2 pair = 1;
    float3 triple = pair;
}
