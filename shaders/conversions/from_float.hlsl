void test(SOURCE value, out BOOL as_bool, out INT as_int)
{
    as_bool = (BOOL)value;
    as_int = (INT)value;
}
