T test(T x) { return tan(x); }
