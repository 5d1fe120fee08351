Texture1DArray<float4> image;

void test(uint mip, out vector<T, 2> size, out vector<T, 2> mip_size, out T levels)
{
    image.GetDimensions(size.x, size.y);
    image.GetDimensions(mip, mip_size.x, mip_size.y, levels);
}
