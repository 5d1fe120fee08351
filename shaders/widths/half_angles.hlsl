void test(T x, out T a, out T b) {
    a = degrees(x);
    b = radians(x);
}
