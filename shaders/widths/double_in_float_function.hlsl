double test(double x) { return floor(x); }
