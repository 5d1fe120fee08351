void test(SOURCE value, out BOOL as_bool, out UINT as_uint, out FLOAT as_float)
{
    as_bool = (BOOL)value;
    as_uint = (UINT)value;
    as_float = (FLOAT)value;
}
