void test(T a, T b, out T quotient, out T remainder)
{
    quotient = a / b;
    remainder = a % b;
}
