T test(T x, T y) { return max(x, y); }
