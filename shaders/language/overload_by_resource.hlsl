StructuredBuffer<int> numbers;
StructuredBuffer<float> fractions;
ByteAddressBuffer bytes;

float fetch(StructuredBuffer<int> source, uint i) { return source[i]; }
float fetch(StructuredBuffer<float> source, uint i) { return -source[i]; }
float fetch(ByteAddressBuffer source, uint i) { return source.Load(4 * i) * 100; }

float3 test(uint i) { return float3(fetch(numbers, i), fetch(fractions, i), fetch(bytes, i)); }
