void test(SOURCE value, out BOOL as_bool, out INT16 as_int16, out INT as_int, out FLOAT as_float)
{
    as_bool = (BOOL)value;
    as_int16 = (INT16)value;
    as_int = (INT)value;
    as_float = (FLOAT)value;
}
