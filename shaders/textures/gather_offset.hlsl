TEXTURE<float4> image;
SamplerState nearest;

void test(LOCATION location, out float4 results[5])
{
    results[0] = image.Gather(nearest, location, OFFSET);
    results[1] = image.GatherRed(nearest, location, OFFSET);
    results[2] = image.GatherGreen(nearest, location, OFFSET);
    results[3] = image.GatherBlue(nearest, location, OFFSET);
    results[4] = image.GatherAlpha(nearest, location, OFFSET);
}
