T test(T x) { return firstbitlow(x); }
