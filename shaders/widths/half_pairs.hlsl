void test(T x, T y, out T a, out T b, out T c, out T d) {
    a = min(x, y);
    b = max(x, y);
    c = step(x, y);
    d = fmod(x, y);
}
