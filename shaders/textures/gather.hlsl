TEXTURE<float4> image;
SamplerState nearest;

void test(LOCATION location, out float4 results[5])
{
    results[0] = image.Gather(nearest, location);
    results[1] = image.GatherRed(nearest, location);
    results[2] = image.GatherGreen(nearest, location);
    results[3] = image.GatherBlue(nearest, location);
    results[4] = image.GatherAlpha(nearest, location);
}
