void test(int x, out float results[5])
{
    results[0] = x < 0 ? -1 : x == 0 ? 0 : 1;
    results[1] = x > 0 ? x : 0.5f;
    results[2] = (x > 0 ? x : 0.5f) / 2;
    results[3] = (x > 0 ? float3(1, 2, 3) : x).z;
    results[4] = (x ? float2x2(1, 2, 3, 4) : float2x2(5, 6, 7, 8))[1][0];
}
