T test(T x) { return cos(x); }
