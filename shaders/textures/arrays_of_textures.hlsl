Texture2D<float> images[3];
SamplerState samplers[2];

float3 test(uint index)
{
    return float3(images[2].Load(0), images[index][uint2(1, 0)],
                  images[index].SampleLevel(samplers[index], float2(1.25, 0.5), 0));
}
