T test(T x) { return sinh(x); }
