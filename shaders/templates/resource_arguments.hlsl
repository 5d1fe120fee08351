StructuredBuffer<int> numbers;
RWStructuredBuffer<float2> points;
ByteAddressBuffer bytes;

template<typename T> T second(StructuredBuffer<T> source) { return source[1]; }
template<typename Source> float first_of(Source source) { return source[0].x; }
template<typename T> T read(uint offset) { return bytes.template Load<T>(offset); }

float4 test(uint offset)
{
    return float4(second(numbers), first_of(numbers), first_of(points), read<float>(offset));
}
