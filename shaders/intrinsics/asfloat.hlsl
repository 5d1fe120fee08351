R test(T x) { return asfloat(x); }
