void test(T x, T y, T z, out T a, out T b, out T c) {
    a = lerp(x, y, z);
    b = mad(x, y, z);
    c = smoothstep(x, y, z);
}
