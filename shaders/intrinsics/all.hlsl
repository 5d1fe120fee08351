bool test(T x) { return all(x); }
