void test(float4 v, out float2 second_row, out int4 flattened, out float3 from_column,
          out float2 from_row)
{
    float2x2 square = (float2x2)v;
    float3x1 column = v.xyz;
    float1x4 row = v;
    second_row = square[1];
    flattened = (int4)transpose(square);
    from_column = column;
    from_row = (float2)row;
}
