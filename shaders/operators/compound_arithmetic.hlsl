void test(T a, T b, out T sum, out T difference, out T product, out T quotient, out T remainder)
{
    sum = difference = product = quotient = remainder = a;
    sum += b;
    difference -= b;
    product *= b;
    quotient /= b;
    remainder %= b;
}
