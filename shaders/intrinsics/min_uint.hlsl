T test(T x, T y) { return min(x, y); }
