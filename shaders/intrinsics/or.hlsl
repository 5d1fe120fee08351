T test(T x, T y) { return or(x, y); }
