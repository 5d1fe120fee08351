R test(T x) { return firstbitlow(x); }
