Texture2D<float> image;
SamplerState nearest;

float3 test(float2 location)
{
    return float3(image.SampleLevel(nearest, location, 1), image[location * 4],
                  image.Gather(nearest, location + 0.125).w);
}
