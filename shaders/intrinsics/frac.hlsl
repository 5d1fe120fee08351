T test(T x) { return frac(x); }
