TEXTURE<float> image;
SamplerComparisonState less;

float test(LOCATION location, float reference)
{
    return image.SampleCmp(less, location, reference);
}
