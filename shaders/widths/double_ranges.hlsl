void test(T x, T y, out T a, out T b, out T c, out T d, out T e, out T f) {
    a = min(x, y);
    b = max(x, y);
    c = abs(x);
    d = saturate(x);
    e = sign(x);
    f = clamp(y, -1, 2);
}
