T test(T x) { return exp(x); }
