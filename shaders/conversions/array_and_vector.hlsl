void test(float4 v, out int cells[4], out float3 leading, out float2 second_pair)
{
    cells = (int[4])v;
    leading = (float3)cells;
    float2 pairs[2] = (float2[2])v;
    second_pair = pairs[1];
}
