Texture2DMS<float4> image;
RWStructuredBuffer<float2> shaded;
RWStructuredBuffer<float2> queried;

// Taking SV_SampleIndex runs the shader at each sample, so SV_Position is that sample's place.
float4 pixel_main(float4 position : SV_Position, uint index : SV_SampleIndex) : SV_Target
{
    shaded[index] = (position.xy - 0.5) * 16;
    queried[index] = image.GetSamplePosition(index) * 16;
    return 1;
}
