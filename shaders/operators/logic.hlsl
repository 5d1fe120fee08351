void test(float a, int b, out bool both, out bool either, out bool neither, out bool3 negated)
{
    both = a && b;
    either = a || b;
    neither = !a && !b;
    negated = !float3(a, b, 0);
}
