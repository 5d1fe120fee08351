T test(T x) { return radians(x); }
