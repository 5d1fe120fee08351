TEXTURE<float> image;
SamplerComparisonState less;

float4 test(LOCATION location, float reference)
{
    return image.GatherCmpRed(less, location, reference, OFFSET);
}
