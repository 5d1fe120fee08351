void test(int x, out int by_four, out int modulo_four, out int by_minus_seven, out uint by_ten)
{
    by_four = x / 4;
    modulo_four = x % 4;
    by_minus_seven = x / -7;
    by_ten = (uint)x / 10;
}
