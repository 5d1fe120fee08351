T test(T x) { return sin(x); }
