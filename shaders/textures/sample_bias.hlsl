Texture2D<float> image;
SamplerState nearest;

float pixel_main(float2 uv : TEXCOORD0) : SV_Target
{
    return image.SampleBias(nearest, uv, 1);
}
