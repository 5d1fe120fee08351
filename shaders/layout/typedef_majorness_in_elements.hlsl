typedef row_major float2x2 ByRows;

StructuredBuffer<ByRows> named;
StructuredBuffer<row_major float2x2> spelt;
RWStructuredBuffer<float2> results;

[numthreads(1, 1, 1)]
void main()
{
    results[0] = named[0][0];
    results[1] = spelt[0][0];
}
