Texture2D<float> image;
SamplerState nearest;

float pixel_main(float2 uv : TEXCOORD0) : SV_Target
{
    return image.SampleBias(nearest, uv + float2(0.0625, 0.125), -1, int2(-1, 0));
}
