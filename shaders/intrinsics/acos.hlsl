T test(T x) { return acos(x); }
