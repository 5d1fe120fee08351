T test(T x, T y) { return and(x, y); }
