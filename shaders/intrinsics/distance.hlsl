float test(T x, T y) { return distance(x, y); }
