void test(float x, out float results[4])
{
    int whole;
    bool truth;
    float2 pair;
    float3 triple = 0;
    results[0] = whole = x;
    results[1] = truth = x;
    results[2] = (pair = x).y;
    results[3] = (triple.zx = float2(x, 1)).x;
}
