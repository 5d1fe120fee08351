void test(int signed_value, uint unsigned_value, out float from_signed, out float from_unsigned)
{
    from_signed = signed_value;
    from_unsigned = unsigned_value;
}
