Texture2D<float> images[];
SamplerState nearest;
RWStructuredBuffer<float> results;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    results[id] = images[NonUniformResourceIndex(id % 3)].SampleLevel(nearest, 0.5, 0);
}
