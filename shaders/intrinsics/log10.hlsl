T test(T x) { return log10(x); }
