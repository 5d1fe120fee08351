void test(T x, out T a, out T b, out T c) {
    a = sqrt(x);
    b = rsqrt(x);
    c = rcp(x);
}
