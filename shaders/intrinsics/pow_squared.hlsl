T test(T x) { return pow(x, 2); }
