void test(SOURCE value, out UINT16 as_uint16, out FLOAT16 as_float16)
{
    as_uint16 = (UINT16)value;
    as_float16 = (FLOAT16)value;
}
