T test(T x) { return atan(x); }
