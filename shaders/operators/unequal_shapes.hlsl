void test(float4 v, float3x3 m, out float2 sum, out float2x2 corner, out float3 widened)
{
    sum = v + float2(10, 20);
    corner = m * float2x2(1, 10, 100, 1000);
    widened = v.xyz - (float1)v.w;
}
