void test(SOURCE value, out UINT as_uint)
{
    as_uint = (UINT)value;
}
