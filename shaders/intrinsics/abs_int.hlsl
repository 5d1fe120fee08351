T test(T x) { return abs(x); }
