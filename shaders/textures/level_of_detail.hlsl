Texture2D<float> image;
SamplerState smooth;

float4 pixel_main(float2 uv : TEXCOORD0) : SV_Target
{
    return float4(image.CalculateLevelOfDetail(smooth, uv / 4),
                  image.CalculateLevelOfDetail(smooth, uv * 4),
                  image.CalculateLevelOfDetailUnclamped(smooth, uv * 4),
                  image.CalculateLevelOfDetailUnclamped(smooth, uv / 32));
}
