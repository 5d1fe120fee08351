void test(
    SOURCE value,
    out BOOL as_bool, out INT16 as_int16, out INT as_int, out FLOAT as_float, out FLOAT16 as_float16)
{
    as_bool = (BOOL)value;
    as_int16 = (INT16)value;
    as_int = (INT)value;
    as_float = (FLOAT)value;
    as_float16 = (FLOAT16)value;
}
