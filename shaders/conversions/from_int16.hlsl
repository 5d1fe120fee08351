void test(
    SOURCE value,
    out BOOL as_bool, out UINT16 as_uint16, out UINT as_uint, out FLOAT as_float, out FLOAT16 as_float16)
{
    as_bool = (BOOL)value;
    as_uint16 = (UINT16)value;
    as_uint = (UINT)value;
    as_float = (FLOAT)value;
    as_float16 = (FLOAT16)value;
}
