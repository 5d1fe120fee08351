void test(T x, T y, out T a, out T b, out T c) {
    a = pow(x, y);
    b = atan2(x, y);
    c = ldexp(x, y);
}
