void test(
    SOURCE value,
    out BOOL as_bool, out MIN16INT as_min16int, out MIN16UINT as_min16uint, out FLOAT as_float)
{
    as_bool = (BOOL)value;
    as_min16int = (MIN16INT)value;
    as_min16uint = (MIN16UINT)value;
    as_float = (FLOAT)value;
}
