Texture2D<float> image;
SamplerState nearest;

float pixel_main(float2 uv : TEXCOORD0) : SV_Target
{
    return image.Sample(nearest, uv, int2(-1, 1));
}
