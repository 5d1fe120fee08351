struct Stored { float3 at; bool live; float2x2 grid; };
StructuredBuffer<Stored> stored;

void test(uint index, out float flattened[8]) { flattened = (float[8])stored[index]; }
