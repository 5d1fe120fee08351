T test(T x) { return tanh(x); }
