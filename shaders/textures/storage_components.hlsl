RWTexture2D<float4> image;

[numthreads(1, 1, 1)]
void main()
{
    image[uint2(0, 0)].wy = float2(40, 20);
    image[uint2(1, 0)][2] += 100;
}
