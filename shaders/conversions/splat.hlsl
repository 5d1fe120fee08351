float3 widened(float3 v) { return v; }

void test(int x, out float3 passed, out bool2 truths, out float2x3 filled, out int2x2 from_one)
{
    passed = widened(x);
    truths = x;
    filled = x;
    from_one = (int1)x;
}
