void test(T m, out float2x2 corner, out int2x3 rows, out float3x1 column, out float1x2 row,
          out float first)
{
    corner = (float2x2)m;
    rows = m;
    column = (float3x1)m;
    row = (float1x2)m;
    first = (float)m;
}
