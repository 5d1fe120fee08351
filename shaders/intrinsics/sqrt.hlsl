T test(T x) { return sqrt(x); }
