int2 leading(float4 v) { return v; }
float only(float x) { return x; }

void test(float4 v, out float3 assigned, out int2 returned, out float passed, out bool truth)
{
    assigned = v;
    returned = leading(v);
    passed = only(v.wzyx);
    truth = (bool)v.zyx;
}
