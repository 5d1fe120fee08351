T test(T x, T y, T amount) { return lerp(x, y, amount); }
