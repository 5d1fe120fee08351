// Each mip halves each side, rounding down, to no less than 1.
Texture2D<float4> image;

void test(uint mip, out uint2 size, out uint levels)
{
    image.GetDimensions(mip, size.x, size.y, levels);
}

RWStructuredBuffer<uint3> sizes;

[numthreads(1, 1, 1)]
void main(uint mip : SV_GroupID)
{
    test(mip, sizes[mip].xy, sizes[mip].z);
}
