TEXTURE<float> image;
SamplerComparisonState less;

float2 test(LOCATION location, float reference)
{
    return float2(image.SampleCmp(less, location, reference, OFFSET),
                  image.SampleCmpLevelZero(less, location, reference, OFFSET));
}
