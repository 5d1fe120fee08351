T test(T x, T low, T high) { return clamp(x, low, high); }
