RWTexture1D<float> strip;
RWTexture2D<uint> plane;
RWTexture3D<int> volume;

void test(uint unused, out uint length, out float2 area, out uint3 extent)
{
    strip.GetDimensions(length);
    plane.GetDimensions(area.x, area.y);
    volume.GetDimensions(extent.x, extent.y, extent.z);
}
