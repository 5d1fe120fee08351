void test(T x, out T a, out T b) {
    a = sin(x);
    b = cos(x);
}
