void test(T x, out T a) {
    a = tan(x);
}
