R test(T x) { return sign(x); }
