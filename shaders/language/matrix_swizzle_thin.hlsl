void test(float3 v, out float2 from_row, out float2 from_column, out float3 stored)
{
    float1x3 row = v;
    float3x1 column = v;
    float1x1 single = v.y;
    from_row = row._13_11;
    from_column = column._m10_m20;
    column._31_11 = single._11_11 * float2(10, 100);
    stored = column;
}
