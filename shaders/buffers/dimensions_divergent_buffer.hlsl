StructuredBuffer<int> sources[2];
RWStructuredBuffer<uint> counts;

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    uint stride;
    sources[NonUniformResourceIndex(id)].GetDimensions(counts[id], stride);
}
