T test(T edge, T x) { return step(edge, x); }
