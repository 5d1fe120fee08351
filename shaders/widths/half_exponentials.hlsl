void test(T x, out T a, out T b) {
    a = exp(x);
    b = exp2(x);
}
