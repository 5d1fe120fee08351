sampler2D plain, mipped;

void test(float2 uv, out float results[4])
{
    results[0] = tex2D(plain, uv).r;
    results[1] = tex2Dproj(plain, float4(uv * 4, 9, 4)).r;
    results[2] = tex2Dlod(mipped, float4(uv, 0, 1)).r;
    results[3] = tex2Dgrad(mipped, uv, float2(1, 0), float2(0, 1)).r;
}
