Texture2D<float> image;
SamplerState nearest;

float4 test(float2 location, int2 last)
{
    return image.GatherRed(nearest, location, int2(-1, 0), int2(2, 1), int2(0, -1), last);
}
