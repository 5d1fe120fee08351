void test(SOURCE value, out INT64 as_int64, out UINT64 as_uint64, out DOUBLE as_double)
{
    as_int64 = (INT64)value;
    as_uint64 = (UINT64)value;
    as_double = (DOUBLE)value;
}
