void test(float2 v, int i, out float4 mixed, out int2x3 across_rows, out float4 from_matrix,
          out bool3 truths)
{
    mixed = float4(i, v, i > 0);
    across_rows = int2x3(v, v.yx, i, 9);
    from_matrix = float4(float2x2(v, i, 0));
    truths = vector<bool, 3>(v - 1.5, i);
}
