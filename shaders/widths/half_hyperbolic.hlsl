void test(T x, out T a, out T b, out T c) {
    a = sinh(x);
    b = cosh(x);
    c = tanh(x);
}
