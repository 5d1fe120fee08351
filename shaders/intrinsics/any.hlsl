bool test(T x) { return any(x); }
