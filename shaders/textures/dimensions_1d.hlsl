Texture1D<float4> image;

void test(uint mip, out uint width, out uint mip_width, out uint levels)
{
    image.GetDimensions(width);
    image.GetDimensions(mip, mip_width, levels);
}
