T test(T x, T y) { return AddUint64(x, y); }
