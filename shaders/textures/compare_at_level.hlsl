Texture2D<float> image;
SamplerComparisonState less;

float2 test(float level, float reference)
{
    return float2(image.SampleCmpLevel(less, 0.25, reference, level),
                  image.SampleCmpLevelZero(less, 0.25, reference));
}
