void test(T x, out T a, out T b) {
    a = abs(x);
    b = saturate(x);
}
