void test(
    T a, T b,
    out T less, out T at_most, out T greater, out T at_least, out T equal, out T unequal)
{
    less = a < b;
    at_most = a <= b;
    greater = a > b;
    at_least = a >= b;
    equal = a == b;
    unequal = a != b;
}
