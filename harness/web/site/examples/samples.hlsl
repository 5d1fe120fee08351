// SPIR-V has no instruction for this, so hlslc builds in Direct3D's patterns.
Texture2DMS<float4> image;

// In sixteenths of a pixel from its centre.
float2 test(int index)
{
    return image.GetSamplePosition(index) * 16;
}

RWStructuredBuffer<float2> positions;

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    positions[id] = test(id);
}
