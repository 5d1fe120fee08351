void test(
    SOURCE value,
    out BOOL as_bool, out INT as_int, out UINT as_uint, out FLOAT as_float, out DOUBLE as_double)
{
    as_bool = (BOOL)value;
    as_int = (INT)value;
    as_uint = (UINT)value;
    as_float = (FLOAT)value;
    as_double = (DOUBLE)value;
}
