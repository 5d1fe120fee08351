TEXTURE<float> image;
SamplerState nearest;

float pixel_main(float2 uv : TEXCOORD0) : SV_Target
{
    return image.SampleBias(nearest, (LOCATION)float3(uv.x, 0.875, 0.875), 1);
}
