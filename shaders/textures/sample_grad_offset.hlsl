Texture2D<float> image;
SamplerState nearest;

float pixel_main(float2 uv : TEXCOORD0) : SV_Target
{
    return image.SampleGrad(nearest, uv, ddx(uv) * 2, ddy(uv) * 2, int2(1, 0));
}
