T test(T x) { return sign(x); }
