int test(T x, T y) { return dot(x, y); }
