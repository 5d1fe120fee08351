void test(T x, T y, out T quotient, out T remainder) {
    quotient = x / y;
    remainder = x % y;
}
