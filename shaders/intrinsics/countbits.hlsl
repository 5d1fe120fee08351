T test(T x) { return countbits(x); }
