void test(T x, out T a, out T b, out T c, out T d, out T e) {
    a = floor(x);
    b = ceil(x);
    c = trunc(x);
    d = round(x);
    e = frac(x);
}
