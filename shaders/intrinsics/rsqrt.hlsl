T test(T x) { return rsqrt(x); }
