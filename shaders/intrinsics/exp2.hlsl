T test(T x) { return exp2(x); }
