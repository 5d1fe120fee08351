R test(T x) { return firstbithigh(x); }
