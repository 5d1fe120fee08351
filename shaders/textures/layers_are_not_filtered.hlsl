Texture2DArray<float> layered;
Texture3D<float> volume;
SamplerState smooth;

float2 test(float layer, float depth)
{
    return float2(layered.SampleLevel(smooth, float3(0.5, 0.5, layer), 0),
                  volume.SampleLevel(smooth, float3(0.5, 0.5, depth), 0));
}
