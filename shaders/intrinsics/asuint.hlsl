R test(T x) { return asuint(x); }
