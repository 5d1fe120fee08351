T test(T y, T x) { return atan2(y, x); }
