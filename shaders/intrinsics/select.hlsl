T test(B condition, T x, T y) { return select(condition, x, y); }
