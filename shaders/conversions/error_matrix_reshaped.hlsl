[numthreads(1, 1, 1)]
void main()
{
    float2x3 wide = 1;
    float3x2 tall = (float3x2)wide;
}
