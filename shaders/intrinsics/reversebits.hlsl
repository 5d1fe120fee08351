T test(T x) { return reversebits(x); }
