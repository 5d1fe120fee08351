TEXTURE<float> image;
SamplerComparisonState less;

float test(LOCATION location, float reference)
{
    return image.SampleCmpLevelZero(less, location, reference);
}
