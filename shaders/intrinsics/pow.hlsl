T test(T x, T y) { return pow(x, y); }
