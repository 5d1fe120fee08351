[numthreads(1, 1, 1)]
void main()
{
    float4 colour = float4(float2(1, 2), 3);
}
