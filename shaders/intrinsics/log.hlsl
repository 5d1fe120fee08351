T test(T x) { return log(x); }
