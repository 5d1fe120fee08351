TEXTURE<float> image;
SamplerComparisonState less;

float4 test(LOCATION location, float reference)
{
    return image.GatherCmp(less, location, reference);
}
