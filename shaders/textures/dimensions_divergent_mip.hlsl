Texture2D<float4> image;

void test(uint mip, out uint2 size)
{
    uint levels;
    image.GetDimensions(mip, size.x, size.y, levels);
}
