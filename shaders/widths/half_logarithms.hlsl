void test(T x, out T a, out T b, out T c) {
    a = log(x);
    b = log2(x);
    c = log10(x);
}
