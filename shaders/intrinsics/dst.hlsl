T test(T x, T y) { return dst(x, y); }
