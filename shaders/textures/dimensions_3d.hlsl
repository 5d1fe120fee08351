Texture3D<float4> image;

void test(uint mip, out vector<T, 3> size, out vector<T, 3> mip_size, out T levels)
{
    image.GetDimensions(size.x, size.y, size.z);
    image.GetDimensions(mip, mip_size.x, mip_size.y, mip_size.z, levels);
}
