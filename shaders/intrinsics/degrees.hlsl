T test(T x) { return degrees(x); }
