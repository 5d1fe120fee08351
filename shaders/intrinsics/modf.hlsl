T test(T x, out T whole) { return modf(x, whole); }
