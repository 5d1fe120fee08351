T test(T x) { return trunc(x); }
