void test(
    SOURCE value,
    out BOOL as_bool, out INT as_int, out INT64 as_int64, out FLOAT as_float, out DOUBLE as_double)
{
    as_bool = (BOOL)value;
    as_int = (INT)value;
    as_int64 = (INT64)value;
    as_float = (FLOAT)value;
    as_double = (DOUBLE)value;
}
