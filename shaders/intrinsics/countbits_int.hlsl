R test(T x) { return countbits(x); }
