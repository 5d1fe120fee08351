void test(int3 mask, out float3 splatted, out int3 mixed)
{
    splatted = mask > 0 ? 1.5 : -1;
    mixed = mask ? int3(10, 20, 30) : mask.x;
}
