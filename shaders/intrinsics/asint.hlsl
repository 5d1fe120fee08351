R test(T x) { return asint(x); }
