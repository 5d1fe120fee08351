T test(T x, T y, T z) { return mad(x, y, z); }
