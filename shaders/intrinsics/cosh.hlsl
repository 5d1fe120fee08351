T test(T x) { return cosh(x); }
