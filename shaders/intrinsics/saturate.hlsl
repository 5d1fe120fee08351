T test(T x) { return saturate(x); }
