ByteAddressBuffer sources[2];
RWByteAddressBuffer targets[2];

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    ByteAddressBuffer source = sources[NonUniformResourceIndex(id)];
    targets[NonUniformResourceIndex(1 - id)].Store2(0, source.Load2(4 * id));
}
