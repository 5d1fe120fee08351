void test(T x, out T sine, out T cosine) { sincos(x, sine, cosine); }
