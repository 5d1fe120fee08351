void test(T x, T y, T z, out T a, out T b) {
    a = fma(x, y, z);
    b = mad(x, y, z);
}
