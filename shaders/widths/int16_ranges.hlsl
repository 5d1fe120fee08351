void test(T x, T y, out T a, out T b, out T c, out T d, out T e, out T f) {
    a = min(x, y);
    b = max(x, y);
    c = abs(x);
    d = sign(x);
    e = clamp(x, (T)1, (T)9);
    f = mad(x, y, (T)5);
}
