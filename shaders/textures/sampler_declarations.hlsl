Texture2D<float> image;
sampler lower_case;
SamplerState with_block { Filter = MIN_MAG_MIP_LINEAR; AddressU = Clamp; };

float2 test(float2 uv)
{
    return float2(image.SampleLevel(lower_case, uv, 0), image.SampleLevel(with_block, uv, 0));
}
