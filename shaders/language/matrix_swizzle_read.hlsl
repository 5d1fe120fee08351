void test(T m, out float3 diagonal, out float3 column, out float4 repeated, out float2 nested)
{
    diagonal = m._m00_m11_m22;
    column = m._14_24_34;
    repeated = m._m21_m21_m03_m10;
    nested = (m * 2)._12_21_33.zx;
}
