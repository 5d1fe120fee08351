Texture2D<float> image;
SamplerState whole, limited;

float2 test(float level)
{
    return float2(image.SampleLevel(whole, 0.3, level), image.SampleLevel(limited, 0.3, level));
}
