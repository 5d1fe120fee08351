T test(T x) { return firstbithigh(x); }
