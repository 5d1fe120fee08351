void test(SOURCE value, out UINT as_uint, out UINT64 as_uint64)
{
    as_uint = (UINT)value;
    as_uint64 = (UINT64)value;
}
