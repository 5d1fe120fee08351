T test(T x, T y) { return fmod(x, y); }
