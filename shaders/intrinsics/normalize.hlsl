T test(T x) { return normalize(x); }
