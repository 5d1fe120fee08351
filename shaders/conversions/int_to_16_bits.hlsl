void test(SOURCE value, out INT16 as_int16, out UINT16 as_uint16)
{
    as_int16 = (INT16)value;
    as_uint16 = (UINT16)value;
}
