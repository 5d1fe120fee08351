T test(T x) { return floor(x); }
