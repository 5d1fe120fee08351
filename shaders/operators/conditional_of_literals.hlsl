float second(float2 pair) { return pair.y; }

void test(bool flag, out float as_float, out uint as_uint, out bool as_bool, out float passed)
{
    as_float = flag ? 1 : 0.5;
    as_uint = flag ? 3000000000 : (flag ? 1 : 2);
    as_bool = flag ? 0.25 : 0;
    passed = second(flag ? -3 : 8);
}
