void test(SOURCE value, out INT as_int, out UINT as_uint, out FLOAT as_float)
{
    as_int = (INT)value;
    as_uint = (UINT)value;
    as_float = (FLOAT)value;
}
