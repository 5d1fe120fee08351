T test(T x) { return ceil(x); }
