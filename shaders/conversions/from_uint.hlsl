void test(SOURCE value, out BOOL as_bool, out INT as_int, out FLOAT as_float)
{
    as_bool = (BOOL)value;
    as_int = (INT)value;
    as_float = (FLOAT)value;
}
