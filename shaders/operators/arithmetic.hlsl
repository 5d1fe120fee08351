void test(T a, T b, out T sum, out T difference, out T product, out T negated, out T same)
{
    sum = a + b;
    difference = a - b;
    product = a * b;
    negated = -a;
    same = +a;
}
