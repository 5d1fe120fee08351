T test(T x) { return round(x); }
