Texture2D<float> image;
SamplerState wrapping;

float2 test(float2 location)
{
    static const int2 farthest = int2(-8, 7);
    return float2(image.SampleLevel(wrapping, location, 0, farthest),
                  image.SampleLevel(wrapping, location, 0, farthest.yx / 2));
}
