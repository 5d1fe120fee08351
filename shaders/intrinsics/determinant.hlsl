float test(T x) { return determinant(x); }
