T test(T x) { return asin(x); }
