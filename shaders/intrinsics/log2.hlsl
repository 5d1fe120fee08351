T test(T x) { return log2(x); }
