void test(T x, out T a, out T b, out T c) {
    a = asin(x);
    b = acos(x);
    c = atan(x);
}
