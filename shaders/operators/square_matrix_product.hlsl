void test(float2x2 a, float2x2 b, out float2x2 product, out float2x2 assigned)
{
    product = a * b;
    assigned = a;
    assigned *= b;
}
